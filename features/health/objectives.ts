import { sql } from 'kysely';
import type { Sample } from '../../otel/metrics.ts';
import { METRIC } from '../../otel/names.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { FIRST_HEAD, type Head, headAfter, statusOf } from '../../protocol/record/head.ts';
import { PERSON } from '../../protocol/seat.ts';
import { countWithin } from '../../store/counters.ts';
import type { Follower } from '../../store/followers.ts';
import type { Store } from '../../store/store.ts';
import { groupsOf } from './buckets.ts';
import type { Health } from './shapes.ts';

type Objective = Health['objectives'][number];

declare module '../../store/tables.ts' {
  interface Tables {
    /** `minute` counts from the epoch. */
    objective_minutes: { minute: number; objective: Objective['id']; met: number; missed: number };
  }
}

const MINUTE_MS = 60_000;
const PLAN_WITHIN_MS = 5 * MINUTE_MS;

/** otel/alerts.yaml has these figures too. */
export const JUDGED_WITHIN_SECONDS = 300;
const OBJECTIVES: Pick<Objective, 'id' | 'statement' | 'target'>[] = [
  { id: 'time-to-plan', statement: 'A plan, or a choice for a person, within 5 minutes', target: 0.95 },
  { id: 'turns', statement: "An agent's turn does not fail", target: 0.99 },
];

/** With these a person is asked because something broke, and not because the parties differ. */
const FAILURES = ['agent-failed', 'fault'];

interface Memo {
  head: Head;
  /** The seats that people hold. */
  people: string[];
  /** Of the latest round, without the people. */
  speakers: number;
  failedTurns: number;
  /** Since when a plan has been wanted, unless the incident is paused or a person has been waited for. */
  wantedSince: string | null;
}

type Outcome = { objective: Objective['id']; met: number; missed: number };

const FIRST_MEMO: Memo = { head: FIRST_HEAD, people: [], speakers: 0, failedTurns: 0, wantedSince: null };

/** Counts from the record, so the figures hold with tracing off and after a crash. */
export const objectivesFollower: Follower<Memo> = {
  name: 'objectives',
  async follow(tx, { entries, memo: earlier }) {
    const memo = { ...(earlier ?? FIRST_MEMO) };
    const outcomes = entries.flatMap((entry) => {
      const outcome = advance(memo, entry);
      return outcome ? { ...outcome, minute: Math.floor(Date.parse(entry.at) / MINUTE_MS) } : [];
    });
    for (const [, same] of groupsOf(outcomes, ({ minute, objective }) => `${minute} ${objective}`)) {
      const sum = (result: 'met' | 'missed'): number => same.reduce((total, one) => total + one[result], 0);
      const [met, missed] = [sum('met'), sum('missed')];
      await tx
        .insertInto('objective_minutes')
        .values({ ...same[0], met, missed })
        .onConflict((conflict) =>
          conflict.columns(['minute', 'objective']).doUpdateSet((row) => ({
            met: row('objective_minutes.met', '+', met),
            missed: row('objective_minutes.missed', '+', missed),
          })),
        )
        .execute();
    }
    await countWithin(tx, outcomes.flatMap(samplesOf));
    return memo;
  },
  async forget(tx) {
    await tx.deleteFrom('objective_minutes').execute();
    await tx.deleteFrom('counters').where('name', '=', METRIC.objectiveEvents).execute();
  },
};

/** Moves `memo` past the entry. */
function advance(memo: Memo, entry: Entry): Outcome | null {
  const outcome = planOutcome(memo, entry) ?? turnsOutcome(memo, entry);
  const wanted = (head: Head): boolean => statusOf(head) === 'negotiating' && !head.paused;
  const before = memo.head;
  memo.head = headAfter(before, entry);
  if (!wanted(memo.head)) memo.wantedSince = null;
  // A decision and the commit that it makes come together, and are no wait.
  else if (entry.type === 'escalation.decided') memo.wantedSince = null;
  else if (!wanted(before) || ['incident.opened', 'round.started'].includes(entry.type)) memo.wantedSince ??= entry.at;

  if (entry.type === 'incident.opened')
    memo.people = entry.data.agents.filter(({ kind }) => kind === PERSON).map(({ id }) => id);
  if (entry.type === 'round.started') {
    const seats = new Set([...entry.data.voters.map(({ id }) => id), ...entry.data.advisers]);
    memo.speakers = [...seats].filter((id) => !memo.people.includes(id)).length;
    if (memo.speakers < seats.size) memo.wantedSince = null;
  }
  return outcome;
}

function planOutcome({ wantedSince }: Memo, { type, data, at }: Entry): Outcome | null {
  if (wantedSince === null || (type !== 'plan.committed' && type !== 'escalation.raised')) return null;
  const broke = type === 'escalation.raised' && FAILURES.includes(data.cause);
  const isMet = !broke && Date.parse(at) - Date.parse(wantedSince) <= PLAN_WITHIN_MS;
  return { objective: 'time-to-plan', met: Number(isMet), missed: Number(!isMet) };
}

function turnsOutcome(memo: Memo, { type, data }: Entry): Outcome | null {
  if (type === 'turn.failed' && !memo.people.includes(data.agent)) memo.failedTurns += 1;
  if (type !== 'exchange.ended') return null;
  const missed = memo.failedTurns;
  memo.failedTurns = 0;
  return { objective: 'turns', met: Math.max(0, memo.speakers - missed), missed };
}

function samplesOf({ objective, met, missed }: Outcome): Sample[] {
  return Object.entries({ met, missed }).map(([result, value]) => ({
    name: METRIC.objectiveEvents,
    labels: { objective, result },
    value,
  }));
}

/** The series that `counts` lacks, at zero, so that the first miss shows as a rise. */
export function unseenObjectiveEvents(counts: Sample[]): Sample[] {
  const all = OBJECTIVES.flatMap(({ id }) => samplesOf({ objective: id, met: 0, missed: 0 }));
  const isSame = (a: Sample) => (b: Sample) =>
    a.name === b.name && a.labels.objective === b.labels.objective && a.labels.result === b.labels.result;
  return all.filter((zero) => !counts.some(isSame(zero)));
}

export async function readObjectives({ db, cursors }: Store, fromMs: number): Promise<Objective[]> {
  await cursors.catchUp(objectivesFollower);
  const rows = await db
    .selectFrom('objective_minutes')
    .select([
      'objective',
      sql<number>`cast(sum(met) as float)`.as('met'),
      sql<number>`cast(sum(missed) as float)`.as('missed'),
    ])
    .where('minute', '>=', Math.floor(fromMs / MINUTE_MS))
    .groupBy('objective')
    .execute();
  return OBJECTIVES.map((objective) => {
    const { met = 0, missed = 0 } = rows.find((row) => row.objective === objective.id) ?? {};
    const burnRate = met + missed === 0 ? null : missed / (met + missed) / (1 - objective.target);
    return { ...objective, met, missed, burnRate };
  });
}
