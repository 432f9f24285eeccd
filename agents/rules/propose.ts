import { gateFaults, shortfall } from '../../protocol/forecast.ts';
import type { Speech } from '../../protocol/message.ts';
import { sacrificeOf } from '../concession.ts';
import type { Toolbox } from '../toolbox.ts';
import { citesForFigures, fewestCites } from './disclose.ts';
import { objectionTo } from './respond.ts';
import { type Candidate, type Stocktaking, TOLERANCE } from './stance.ts';

/** Proposes one plan that nobody has tried, if any is worth the others' time. */
export function propose(tools: Toolbox, stance: Stocktaking, accept: (speech: Speech) => void): boolean {
  const { self, exchange, voters } = tools.view;
  const opening = exchange === 1;
  const choice = opening ? stance.untried[0] : counteroffer(stance);
  if (!choice || tools.validatePlan(choice.plan).length > 0) return false;

  const { plan } = choice;
  // A first choice only states a position. A later offer is meant to be taken, so it comes with what it rests on.
  const cites = opening
    ? fewestCites(tools, (fewer) => gateFaults(tools.evaluatePlan(plan, fewer)).length === 0)
    : citesForFigures(tools, plan);
  const receipt = tools.submitMessage(
    stance.tabled.length === 0
      ? { kind: 'PROPOSE', plan, cites, text: 'This is the best plan that I found for my objective.' }
      : { kind: 'COUNTERPROPOSE', plan, cites, text: 'This is my best plan that what we know does not rule out.' },
  );
  if (
    receipt.sent &&
    objectionTo(tools, choice, stance.concession) === null &&
    voters.some(({ id }) => id === self.id)
  ) {
    accept({ kind: 'ACCEPT', planHash: receipt.planHash, text: 'I stand by my proposal.' });
  }
  return receipt.sent;
}

/** Of the plans that are about as fair as any known, the best for this agent, and first those that all could take now. */
function counteroffer({ untried, concession, fairestTabled }: Stocktaking): Candidate | undefined {
  const fairest = Math.min(...untried.map(({ forecast }) => sacrificeOf(forecast)));
  // Where nobody has anything to concede, plans fail for reasons that no forecast shows, so another is worth a try.
  if (fairest + TOLERANCE >= fairestTabled && fairestTabled > 0) return undefined;
  const fair = untried.filter(({ forecast }) => sacrificeOf(forecast) <= fairest + TOLERANCE);
  const suitsAll = ({ forecast }: Candidate): boolean =>
    forecast.targets.every((target) => !target.hard || shortfall(target, concession) === 0);
  return fair.find(suitsAll) ?? fair[0];
}
