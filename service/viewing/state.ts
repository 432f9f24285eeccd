import { planInForce, speedOf } from '../../protocol/record/ledger.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { OpenedLedger } from '../../store/ledgers.ts';
import type { Archive } from '../process/archive.ts';
import type { Proposal } from '../shapes/board.ts';
import type { AgentCard, PlanDecision, StateAtEntry, StateQuery } from '../shapes/state.ts';
import { evidenceIn, type RoundReading, readRounds } from './board.ts';
import { RecordCache } from './cache.ts';
import { decisionBehind } from './decision.ts';
import { type WorldShown, worldJob } from './jobs.ts';
import { roundsUpTo } from './rounds.ts';
import { requireSeq } from './seq.ts';
import { blockersOf, leadingPlan, stanceOf } from './stance.ts';
import { openEscalations, standingOf } from './standing.ts';

type Pictured = Pick<Proposal, 'planHash' | 'plan' | 'summary' | 'forecast'>;

const ROUNDS_SHOWN = 3;

const states = new RecordCache<Omit<StateAtEntry, 'lastSeq'>>(100);

/** All that a person sees of an incident, as it stood at one entry. It holds every agent's secrets. */
export async function stateAt(archive: Archive, id: string, query: StateQuery): Promise<StateAtEntry> {
  const { incident, seq } = await requireSeq(archive, id, query.seq);
  const state = await states.get(archive, [id, seq, query.plan ?? ''], () =>
    describe(archive, incident, seq, query.plan),
  );
  return { ...state, lastSeq: incident.tip.seq };
}

async function describe(
  archive: Archive,
  incident: StoredIncident,
  seq: number,
  planHash: string | undefined,
): Promise<Omit<StateAtEntry, 'lastSeq'>> {
  const { id } = incident;
  const marks = await roundsUpTo(archive, id, seq);
  const rounds = await readRounds(archive, id, marks.slice(-ROUNDS_SHOWN), seq);
  const ledger = await archive.store.ledgers.at(id, { seq });
  const [entry] = await archive.store.records.read(id, { afterSeq: seq - 1, toSeq: seq });
  const { head, opening } = ledger;
  const latest = rounds.at(-1);
  const counts = latest?.board.stateVersion === head.stateVersion && latest.board.outcome !== 'voided';
  const current = counts ? latest : undefined;
  const blockers = blockersOf(ledger, current);
  const plan = planInForce(ledger);
  const decision = await decisionBehind(archive, id, plan);
  const leading = current && leadingPlan(current.board);
  const pictured = planHash === undefined ? (plan ?? leading) : await findPlan(archive, id, seq, ledger, planHash);
  const options = { at: { seq }, lane: 'reading' } as const;
  const { observations, ...world } = await archive.simulators.run(worldJob, id, pictured?.plan ?? null, options);
  return {
    ...standingOf(incident, seq, head),
    at: entry?.at ?? incident.openedAt,
    timeSeconds: ledger.timeSeconds,
    speed: speedOf(ledger, opening),
    seed: opening.seed,
    description: (opening.scenario as Scenario).description ?? null,
    keepOpen: incident.setup.keepOpen,
    headline: headlineOf(ledger, current, blockers, decision),
    plan,
    decision,
    roundCount: marks.length,
    rounds: rounds.map(({ board }) => board),
    leadingPlanHash: leading?.planHash ?? null,
    blockers,
    agents: cardsOf(ledger, observations, current),
    escalations: openEscalations(ledger),
    queuedEvidence: latest?.board.outcome === null ? evidenceIn(latest.entries, 'evidence.queued') : [],
    ...world,
    outcome: ledger.outcome,
    picturedPlanHash: pictured?.planHash ?? null,
    picturedPlan: pictured ? { summary: pictured.summary, forecast: pictured.forecast } : null,
  };
}

/** Among the plan in force, the open options and the proposals of any round so far. */
async function findPlan(
  archive: Archive,
  id: string,
  seq: number,
  { commit, escalations }: OpenedLedger,
  hash: string,
): Promise<Pictured> {
  const marks = await roundsUpTo(archive, id, seq);
  if (commit?.planHash === hash) return commit;
  const offered = escalations.flatMap(({ options }) => options).find(({ planHash }) => planHash === hash);
  if (offered?.forecast)
    return { planHash: hash, plan: offered.plan, summary: offered.label, forecast: offered.forecast };
  const inRounds = async (some: typeof marks): Promise<Pictured | undefined> =>
    (await readRounds(archive, id, some, seq))
      .flatMap(({ board }) => board.proposals)
      .find(({ planHash }) => planHash === hash);
  const recent = await inRounds(marks.slice(-ROUNDS_SHOWN));
  if (recent) return recent;
  const [first] = await archive.store.planMentions.startingWith(hash, 1);
  const earlier = await inRounds(marks.filter(({ startSeq }) => startSeq < (first?.seq ?? 0)).slice(-1));
  if (earlier) return earlier;
  throw new Refusal('not-found', `No plan ${hash.slice(0, 7)} had been proposed in "${id}" by entry ${seq}.`);
}

function cardsOf(
  ledger: OpenedLedger,
  observations: WorldShown['observations'],
  current: RoundReading | undefined,
): AgentCard[] {
  return ledger.opening.agents.map(({ id, name, kind, objective }) => ({
    id,
    name,
    kind,
    objective,
    observations: observations.filter(({ owner }) => owner === id).map(({ owner: _owner, ...known }) => known),
    stance: stanceOf(id, ledger, current),
  }));
}

function headlineOf(
  ledger: OpenedLedger,
  current: RoundReading | undefined,
  blockers: StateAtEntry['blockers'],
  decision: PlanDecision | null,
): string {
  const { head, escalations, opening } = ledger;
  const plan = planInForce(ledger);
  const namesOf = (some: { agent: string }[]): string =>
    new Intl.ListFormat('en-GB').format(
      some.map(({ agent }) => opening.agents.find(({ id }) => id === agent)?.name ?? agent),
    );
  if (head.closed) return 'The incident is closed.';
  if (escalations[0]) return `A person must decide. ${escalations[0].reason}`;
  if (head.settled) {
    if (!plan) return 'There is nothing to decide at present.';
    if (plan.basis === 'inherited') return 'The plan in force is that of the parent.';
    if (!decision) return 'The agents agreed on the plan in force.';
    const dissent = decision.notAgreed.length > 0 ? ` ${namesOf(decision.notAgreed)} did not agree to it.` : '';
    return `${decision.standing ? `The standing instruction of ${decision.by}` : decision.by} chose the plan in force.${dissent}`;
  }
  if (head.openRound === null || !current) return `A round at state version ${head.stateVersion} comes next.`;
  if (current.board.proposals.length === 0) return `Round ${head.openRound} waits for the first proposals.`;
  if (blockers.length === 0) return `Round ${head.openRound} has agreed, and the plan goes to the gate.`;
  return `Round ${head.openRound} waits for ${namesOf(blockers)} to accept the leading plan.`;
}
