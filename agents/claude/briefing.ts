import type { TextPart } from '../../models/request.ts';
import { describeRule } from '../../protocol/agreement.ts';
import { sameJson } from '../../protocol/canonical.ts';
import type { Forecast } from '../../protocol/forecast.ts';
import { isProposal } from '../../protocol/message.ts';
import { type AgentView, proposedPlan } from '../../protocol/view.ts';
import { concessionAt } from '../concession.ts';
import type { Toolbox } from '../toolbox.ts';
import type { Prompts } from './prompts.ts';
import { abridge, cut, section } from './quote.ts';
import { citesNeeded, secretChallenge, type WeighedPlan, weigh } from './weigh.ts';

const SHORTLIST = 4;
const PROSE_LENGTH = 500;
/** So that a prompt stops growing, however long the discussion. */
const CHARACTERS = { observations: 8_000, targets: 6_000, table: 12_000, inbox: 6_000 } as const;

/** The first message of a turn. */
export interface TurnOpening {
  content: TextPart[];
  /** By label. */
  plans: Record<string, unknown>;
  onlyVotes: boolean;
}

interface Offer {
  label: string;
  plan: unknown;
  forecast: Forecast;
  row: Partial<WeighedPlan>;
}

/** All of it comes from the toolbox, and so from this agent's view. What holds for the whole round comes first. */
export function writeBriefing(tools: Toolbox, prompts: Prompts): TurnOpening {
  const { view } = tools;
  const table = tableOf(tools);
  const onlyVotes = votes(view) && table.some(({ awaitsVote }) => awaitsVote);
  const shortlist = onlyVotes ? [] : shortlistOf(tools, table);
  const offers = [...table, ...shortlist];
  const rows = (some: Offer[]): object[] => some.map(({ label, row }) => ({ label, ...row }));
  // A section keeps its last rows, so the plans that are still open go there.
  const ranked = table.toSorted((a, b) => Number(!a.row.faults) - Number(!b.row.faults));
  const situation = {
    exchange: view.exchange,
    maxExchanges: view.maxExchanges,
    stateVersion: view.stateVersion,
    observations: section('observations', observationsOf(view), CHARACTERS.observations),
    targets: section('targets', targetsOf(offers), CHARACTERS.targets),
    table: section('table', rows(ranked), CHARACTERS.table),
    inbox: section('inbox', inboxOf(view), CHARACTERS.inbox),
  };
  const turn = onlyVotes
    ? prompts.fill('vote', situation)
    : prompts.fill('turn', { ...situation, shortlist: section('shortlist', rows(shortlist)) });
  // A vote rests on the forecasts alone.
  const world = onlyVotes ? [] : [prompts.fill('world', { world: section('world', [abridge(view.world)]) })];
  const recalled = view.recalled.map(({ kind, text }) => ({ kind, text: cut(text, PROSE_LENGTH) }));
  const memory = recalled.length > 0 ? [prompts.fill('memory', { memory: section('memory', recalled) })] : [];
  return {
    content: [
      { type: 'text', text: [roleOf(view, prompts), ...world].join('\n\n'), cached: true },
      { type: 'text', text: [...memory, turn].join('\n\n') },
    ],
    plans: Object.fromEntries(offers.map(({ label, plan }) => [label, plan])),
    onlyVotes,
  };
}

function votes({ voters, self }: AgentView): boolean {
  return voters.some(({ id }) => id === self.id);
}

function roleOf(view: AgentView, prompts: Prompts): string {
  const weightOf = (agent: string): number => view.voters.find(({ id }) => id === agent)?.weight ?? 0;
  return prompts.fill('role', {
    you: section('you', [{ ...view.self, votes: votes(view) }]),
    roster: section(
      'roster',
      view.roster.map(({ id, objective }) => ({ id, objective, weight: weightOf(id) })),
    ),
    rule: describeRule(view.rule),
  });
}

function tableOf(tools: Toolbox): (Offer & { awaitsVote: boolean })[] {
  const { messages, tally, exchange, self } = tools.view;
  return tally.map(({ planHash, acceptedBy }, index) => {
    const about = messages.filter((message) => message.planHash === planHash);
    const plan = proposedPlan(messages, planHash);
    const forecast = tools.evaluatePlan(plan);
    const weighed = weigh(tools, plan, forecast);
    const objections = about.flatMap(({ kind, from, grounds }) => (kind === 'CHALLENGE' ? `${from}: ${grounds}` : []));
    const challenge = secretChallenge(tools, plan, forecast);
    // A plan that all can see to fail needs no more words than its faults.
    const shown = weighed.faults && !challenge ? { faults: weighed.faults } : weighed;
    const row = { ...shown, acceptedBy, ...(objections.length > 0 && { objections }), challenge };
    // Only a new plan waits for a vote, so an agent that passes one over can propose in its next turn.
    const isNew = about.find(isProposal)?.exchange === exchange - 1;
    const unanswered = objections.length === 0 && !about.some(({ from }) => from === self.id);
    return { label: `T${index + 1}`, plan, forecast, row, awaitsVote: isNew && unanswered && !weighed.faults };
  });
}

function shortlistOf(tools: Toolbox, table: Offer[]): Offer[] {
  return tools
    .shortlist(concessionAt(tools.view))
    .map((plan) => tools.domain.normalise(tools.view.world, plan))
    .filter((plan) => !table.some((offer) => sameJson(offer.plan, plan)))
    .slice(0, SHORTLIST)
    .map((plan, index) => {
      const forecast = tools.evaluatePlan(plan);
      const weighed = weigh(tools, plan, forecast);
      const cites = weighed.faults ? [] : citesNeeded(tools, plan, forecast);
      return { label: `S${index + 1}`, plan, forecast, row: { ...weighed, ...(cites.length > 0 && { cites }) } };
    });
}

/** The agent's own come last, where a section keeps them. */
function observationsOf({ observations, self }: AgentView): object[] {
  return observations
    .toSorted((a, b) => Number(a.owner === self.id) - Number(b.owner === self.id))
    .map(({ id, owner, text, disclosed }) => ({ id, owner, text, secret: !disclosed }));
}

function targetsOf(offers: Offer[]): object[] {
  const targets = new Map(offers.flatMap(({ forecast }) => forecast.targets).map((target) => [target.id, target]));
  return [...targets.values()].map(({ id, label, agent, better, aspiration, floor }) => ({
    id,
    label,
    agent,
    better,
    aspiration,
    floor,
  }));
}

/** The table shows where the older proposals and votes led, so of those only the last exchange's are kept. */
function inboxOf({ messages, tally, dropped, self, exchange: now }: AgentView): object[] {
  const told = messages.filter(({ kind, planHash, from, exchange }) =>
    planHash === undefined || kind === 'CHALLENGE' ? true : exchange === now - 1 && from !== self.id,
  );
  const heard = told.map(({ exchange, from, kind, planHash, grounds, cites, to, text }) => ({
    exchange,
    from,
    kind,
    plan: planHash && `T${tally.findIndex((row) => row.planHash === planHash) + 1}`,
    grounds,
    cites,
    to,
    text: cut(text, PROSE_LENGTH),
  }));
  const lost = dropped.map(({ exchange, detail }) => ({ exchange, from: self.id, dropped: cut(detail, PROSE_LENGTH) }));
  return [...heard, ...lost].sort((a, b) => a.exchange - b.exchange);
}
