import type { Electorate } from './agreement.ts';
import type { Domain, Observation, Role } from './domain.ts';
import { type Drop, type Envelope, isProposal } from './message.ts';
import type { Memory } from './recall.ts';
import { topicsForAgents } from './recall.ts';
import { moveOfMessage } from './record/discussion.ts';
import { disclosedIn, type Situation } from './record/situation.ts';
import { count, type Tally } from './tally.ts';

/** Everything that one agent may know at one exchange. Plain JSON. */
export interface AgentView extends Electorate {
  incidentId: string;
  domain: string;
  stateVersion: number;
  round: number;
  exchange: number;
  maxExchanges: number;
  timeSeconds: number;
  self: Role;
  /** Who holds the seat, if a person does. */
  person?: string;
  /** The agents that speak in this round, in roster order. */
  roster: Role[];
  /** The domain's public view. */
  world: unknown;
  /** Its own, and those of others that have been disclosed. */
  observations: (Observation & { disclosed: boolean })[];
  messages: Envelope[];
  tally: Tally;
  /** A hash of the round's terms and earlier exchanges, which every message repeats. */
  heard: string;
  /** Its own messages that were dropped. */
  dropped: (Drop & { exchange: number })[];
  /** From other incidents, and only what all their agents were free to know. */
  recalled: Memory[];
}

export function speakersOf({ setting, terms }: Situation): Situation['setting']['opening']['agents'] {
  const speakers = [...(terms?.voters.map(({ id }) => id) ?? []), ...(terms?.advisers ?? [])];
  return setting.opening.agents.filter(({ id }) => speakers.includes(id));
}

/** What an agent may know of the world, in a round or between two. */
export function knownTo(situation: Situation, agent: string): Pick<AgentView, 'world' | 'observations'> {
  const { domain } = situation.setting;
  const disclosed = new Set(situation.disclosed);
  return {
    world: domain.publicView(situation.world),
    observations: domain
      .observations(situation.world)
      .filter(({ id, owner }) => owner === agent || disclosed.has(id))
      .map((observation) => ({ ...observation, disclosed: disclosed.has(observation.id) })),
  };
}

/** The only way by which anything reaches an agent. */
export function viewFor(situation: Situation, agent: string, recalled: Memory[] = []): AgentView {
  const { setting, terms, discussion, head } = situation;
  const roster = speakersOf(situation).map(({ id, name, objective }) => ({ id, name, objective }));
  const self = roster.find(({ id }) => id === agent);
  if (!terms || !self) throw new Error(`"${agent}" has no turn in round ${head.lastRound}.`);
  const person = setting.opening.agents.find(({ id }) => id === agent)?.person;
  return {
    incidentId: setting.opening.incidentId,
    domain: setting.domain.id,
    stateVersion: terms.stateVersion,
    round: head.lastRound,
    exchange: discussion.exchanges + 1,
    maxExchanges: terms.maxExchanges,
    timeSeconds: situation.timeSeconds,
    voters: terms.voters,
    rule: terms.rule,
    self,
    ...(person !== undefined && { person }),
    roster,
    ...knownTo(situation, agent),
    messages: discussion.messages,
    tally: discussion.tally,
    heard: discussion.heard,
    dropped: discussion.dropped.filter((drop) => drop.agent === agent).map(({ agent: _agent, ...drop }) => drop),
    recalled: recalled.filter(({ topic }) => topicsForAgents(setting.domain.recallable).includes(topic)),
  };
}

/** The public world and what has been disclosed. */
export function sharedView(situation: Situation, world: unknown = situation.world): unknown {
  const { domain } = situation.setting;
  return domain.withObservations(domain.publicView(world), disclosedIn(situation, world));
}

/** The shared view as it would be if this agent cited these of its observations. */
export function viewCiting(domain: Domain, view: AgentView, cites: readonly string[]): unknown {
  const known = view.observations.filter(({ id, disclosed }) => disclosed || cites.includes(id));
  return domain.withObservations(view.world, known);
}

export function ownView(domain: Domain, view: Pick<AgentView, 'world' | 'observations'>): unknown {
  return domain.withObservations(view.world, view.observations);
}

/** The plan behind a hash, as its first proposer wrote it, or undefined if nobody proposed it. */
export function proposedPlan(messages: Envelope[], planHash: string | undefined): unknown {
  return messages.find((message) => isProposal(message) && message.planHash === planHash)?.plan;
}

/** The view once a message of the agent's own has been admitted. */
export function viewAfter(view: AgentView, envelope: Envelope): AgentView {
  return {
    ...view,
    messages: [...view.messages, envelope],
    tally: count(view.tally, moveOfMessage(envelope)),
    observations: view.observations.map((known) =>
      envelope.cites?.includes(known.id) ? { ...known, disclosed: true } : known,
    ),
  };
}
