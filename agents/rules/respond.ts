import {
  acceptanceFaults,
  type Forecast,
  gateFaults,
  missesFloor,
  reproduce,
  shortfall,
} from '../../protocol/forecast.ts';
import type { Speech } from '../../protocol/message.ts';
import { acceptorsOf } from '../../protocol/tally.ts';
import { canHoldOut, sacrificeOf } from '../concession.ts';
import type { Toolbox } from '../toolbox.ts';
import { fewestCites } from './disclose.ts';
import { type Candidate, type Stocktaking, type Tabled, TOLERANCE } from './stance.ts';

/** Why this agent will not take a plan now (a violation's code or a target's id), or null if it will. */
export function objectionTo(tools: Toolbox, { plan, forecast }: Candidate, concession: number): string | null {
  const { id } = tools.view.self;
  const [fault] = acceptanceFaults(forecast, id);
  if (fault) return fault.code;
  // Another agent's floor is its own to defend, unless only this one knows that the plan misses it.
  const unguarded = forecast.targets.find(
    (target) => target.hard && missesFloor(target) && (target.agent === null || isSecret(tools, plan, target.id)),
  );
  const disappointing = forecast.targets.find((target) => target.agent === id && shortfall(target, concession) > 0);
  return (unguarded ?? disappointing)?.id ?? null;
}

function isSecret(tools: Toolbox, plan: unknown, code: string): boolean {
  return !gateFaults(tools.evaluatePlan(plan, [])).some((fault) => fault.code === code);
}

/** Accepts, or withdraws from and challenges, one plan on the table. */
export function respond(
  tools: Toolbox,
  tabled: Tabled,
  { concession, fairestTabled, mostSacrifice }: Stocktaking,
  accept: (speech: Speech) => void,
): void {
  const { self, tally, voters } = tools.view;
  const { plan, planHash, forecast, misread } = tabled;
  const accepted = acceptorsOf(tally, planHash).includes(self.id);
  const grounds = objectionTo(tools, tabled, concession);
  if (grounds === null) {
    if (accepted && sacrificeOf(forecast) > fairestTabled + TOLERANCE && canHoldOut(tools.view))
      tools.submitMessage({ kind: 'WITHDRAW', planHash, text: 'A fairer plan is on the table now.' });
    if (accepted || !voters.some(({ id }) => id === self.id)) return;
    // The others get an exchange to see the true figures, before this acceptance can bind them.
    if (misread && canHoldOut(tools.view)) return;
    if (sacrificeOf(forecast) > mostSacrifice) return;
    accept({
      kind: 'ACCEPT',
      planHash,
      text: 'On what I know, this plan is good enough for my objective.',
    });
    return;
  }
  if (accepted)
    tools.submitMessage({ kind: 'WITHDRAW', planHash, text: 'What has been disclosed since rules this plan out.' });

  challenge(tools, planHash, plan, grounds);
}

function challenge(tools: Toolbox, planHash: string, plan: unknown, grounds: string): void {
  const { self, messages } = tools.view;
  const shared = tools.evaluatePlan(plan, []);
  const grave = gateFaults(tools.evaluatePlan(plan)).some(({ code }) => code === grounds);
  // A missed floor is not shown by a forecast that misses only the aspiration.
  const shows = (forecast: Forecast): boolean =>
    grave ? gateFaults(forecast).some(({ code }) => code === grounds) : reproduce(forecast, grounds) !== null;
  if (shows(shared)) {
    // All can see this failing already, so the agent speaks only for its own target, and only once.
    const own = shared.targets.some(({ id, agent }) => id === grounds && agent === self.id);
    const said = messages.some(
      (message) => message.kind === 'CHALLENGE' && message.from === self.id && message.planHash === planHash,
    );
    if (!own || said) return;
  }
  const cites = fewestCites(tools, (fewer) => shows(tools.evaluatePlan(plan, fewer)));
  const text = `I cannot accept this: ${reproduce(tools.evaluatePlan(plan, cites), grounds)}.`;
  tools.submitMessage({ kind: 'CHALLENGE', planHash, grounds, cites, text });
}
