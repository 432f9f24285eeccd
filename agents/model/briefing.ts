import type { TextPart } from '../../models/request.ts';
import { describeRule } from '../../protocol/agreement.ts';
import { sameJson } from '../../protocol/canonical.ts';
import { isProposal } from '../../protocol/message.ts';
import { type AgentView, proposedPlan } from '../../protocol/view.ts';
import { concessionAt } from '../concession.ts';
import type { Toolbox } from '../toolbox.ts';
import { isLegal, legalMoves, type Move, nameOf, type Offer, votes } from './moves.ts';
import { planOutlineOf } from './plan-form.ts';
import type { Prompts } from './prompts.ts';
import { cut, lastThatFit, section } from './quote.ts';
import { citesNeeded, secretChallenge, weigh } from './weigh.ts';
import { worldRows } from './world.ts';

const SHORTLIST = 4;
const PROSE_LENGTH = 500;
/** So that a prompt stops growing, however long the discussion. */
const CHARACTERS = { observations: 8_000, targets: 6_000, table: 12_000, inbox: 6_000 } as const;

/** An agent that has proposed nothing in this many exchanges gets a full turn, however many plans await its vote. */
const VOTES_BETWEEN_PROPOSALS = 2;

/** The first message of a turn. */
export interface TurnOpening {
  content: TextPart[];
  /** By label. */
  plans: Record<string, unknown>;
  moves: Move[];
  onlyVotes: boolean;
}

/**
 * All of it comes from the toolbox, and so from this agent's view. Caches match on prefix, so what all agents share
 * comes first, and then what holds for this agent's whole round.
 */
export function writeBriefing(tools: Toolbox, prompts: Prompts, withTools: boolean): TurnOpening {
  const { view } = tools;
  const table = tableOf(tools);
  const onlyVotes = votes(view) && proposedLately(view) && table.some(({ awaitsVote }) => awaitsVote);
  const shortlist = onlyVotes ? [] : shortlistOf(tools, table);
  const offers = [...table, ...shortlist];
  // A section keeps its last rows, so the plans that are still open go there.
  const ranked = table.toSorted((a, b) => Number(!a.row.faults) - Number(!b.row.faults));
  const shown = lastThatFit(ranked, CHARACTERS.table, rowOf);
  const moves = legalMoves(tools, shown, shortlist);
  const situation = {
    exchange: view.exchange,
    maxExchanges: view.maxExchanges,
    stateVersion: view.stateVersion,
    observations: section('observations', observationsOf(view), CHARACTERS.observations),
    targets: section('targets', targetsOf(offers), CHARACTERS.targets),
    table: section('table', ranked.map(rowOf), CHARACTERS.table),
    inbox: section('inbox', inboxOf(view), CHARACTERS.inbox),
  };
  const turn = onlyVotes
    ? prompts.fill('vote', situation)
    : prompts.fill('turn', { ...situation, shortlist: section('shortlist', shortlist.map(rowOf)) });
  const answer = prompts.fill(withTools ? 'answer' : 'choose', { moves: section('moves', [moves.map(nameOf)]) });
  const recalled = view.recalled.map(({ kind, text }) => ({ kind, text: cut(text, PROSE_LENGTH) }));
  const memory = recalled.length > 0 ? [prompts.fill('memory', { memory: section('memory', recalled) })] : [];
  // A vote rests on the forecasts alone.
  const shared = onlyVotes ? [] : sharedBy(tools, prompts, withTools);
  return {
    content: [
      { type: 'text', text: [...shared, roleOf(view, prompts)].join('\n\n'), cached: true },
      { type: 'text', text: [...memory, turn, answer].join('\n\n') },
    ],
    plans: Object.fromEntries(offers.map(({ label, plan }) => [label, plan])),
    moves,
    onlyVotes,
  };
}

function rowOf({ label, row }: Offer): object {
  return { label, ...row };
}

function proposedLately({ messages, self, exchange }: AgentView): boolean {
  const latest = messages.findLast((message) => message.from === self.id && isProposal(message));
  return exchange - (latest?.exchange ?? 0) <= VOTES_BETWEEN_PROPOSALS;
}

function sharedBy({ domain, view }: Toolbox, prompts: Prompts, withTools: boolean): string[] {
  return [
    ...(withTools ? [prompts.fill('tools', { form: section('form', [planOutlineOf(domain.planSchema)]) })] : []),
    prompts.fill('world', { world: section('world', worldRows(domain, view.world)) }),
  ];
}

function roleOf(view: AgentView, prompts: Prompts): string {
  const weightOf = (agent: string): number => view.voters.find(({ id }) => id === agent)?.weight ?? 0;
  const isEven = view.roster.every(({ id }) => weightOf(id) === 1);
  return prompts.fill('role', {
    you: section('you', [{ id: view.self.id, objective: view.self.objective, votes: votes(view) }]),
    roster: section(
      'roster',
      view.roster.map(({ id, objective }) => ({ id, objective, ...(!isEven && { weight: weightOf(id) }) })),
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
    const secret = secretChallenge(tools, plan, forecast);
    const challenge = secret && isLegal(tools, { kind: 'CHALLENGE', plan, ...secret }) ? secret : undefined;
    // A plan that all can see to fail needs no more words than its faults.
    const shown = weighed.faults && !challenge ? { faults: weighed.faults } : weighed;
    const row = { ...shown, acceptedBy, ...(objections.length > 0 && { objections }), challenge };
    // Only a new plan waits for a vote, so an agent that passes one over can propose in its next turn.
    const isNew = about.find(isProposal)?.exchange === exchange - 1;
    const unanswered = objections.length === 0 && !about.some(({ from }) => from === self.id);
    return { label: `T${index + 1}`, plan, forecast, row, awaitsVote: isNew && unanswered && !weighed.faults };
  });
}

/** A plan with faults cannot be accepted, so one is shown only when there is no other, as the nearest miss. */
function shortlistOf(tools: Toolbox, table: Offer[]): Offer[] {
  const found = tools
    .shortlist(concessionAt(tools.view))
    .map((plan) => tools.domain.normalise(tools.view.world, plan))
    .filter((plan) => !table.some((offer) => sameJson(offer.plan, plan)))
    .slice(0, SHORTLIST)
    .map((plan) => {
      const forecast = tools.evaluatePlan(plan);
      return { plan, forecast, weighed: weigh(tools, plan, forecast) };
    });
  const sound = found.filter(({ weighed }) => !weighed.faults);
  return (sound.length > 0 ? sound : found.slice(0, 1)).map(({ plan, forecast, weighed }, index) => {
    const cites = weighed.faults ? [] : citesNeeded(tools, plan, forecast);
    return { label: `S${index + 1}`, plan, forecast, row: { ...weighed, ...(cites.length > 0 && { cites }) } };
  });
}

/** The agent's own come last, where a section keeps them. */
function observationsOf({ observations, self }: AgentView): object[] {
  return observations
    .toSorted((a, b) => Number(a.owner === self.id) - Number(b.owner === self.id))
    .map(({ id, owner, text, disclosed, private: isPrivate }) => ({
      id,
      owner,
      text,
      ...(isPrivate ? { private: 'never disclose it' } : !disclosed && { secret: true }),
    }));
}

function targetsOf(offers: Offer[]): object[] {
  const targets = new Map(offers.flatMap(({ forecast }) => forecast.targets).map((target) => [target.id, target]));
  return [...targets.values()].map(({ id, label, agent, better, aspiration, floor }) => ({
    id,
    label,
    agent,
    // The way from the floor to the aspiration shows which is better, unless they are the same.
    ...(aspiration === floor && { better }),
    aspiration,
    floor,
  }));
}

/** The table shows where the older proposals and votes led, so of those only the last exchange's words are kept. */
function inboxOf({ messages, tally, dropped, self, exchange: now }: AgentView): object[] {
  const told = messages.filter(({ kind, planHash, from, exchange, text }) => {
    const isFresh = exchange === now - 1 && from !== self.id && text !== '';
    return planHash === undefined || kind === 'CHALLENGE' || isFresh;
  });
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
