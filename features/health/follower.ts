import { METRIC } from '../../otel/names.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { FIRST_HEAD, type Head, headAfter } from '../../protocol/record/head.ts';
import { NO_ANSWER } from '../../protocol/seat.ts';
import { type Count, countWithin, observed } from '../../store/counters.ts';
import type { Follower } from '../../store/followers.ts';
import { tokensOf } from '../../store/spending.ts';
import type { Database } from '../../store/tables.ts';
import { moveWaits, type Wait } from './waits.ts';

const FROM_THE_RECORD = [
  METRIC.rounds,
  METRIC.roundSeconds,
  METRIC.agreementSeconds,
  METRIC.voidedAcceptances,
  METRIC.droppedMessages,
  METRIC.failedTurns,
  METRIC.escalations,
  METRIC.discardedTokens,
];

/** Counts entries and times waits. Its memo is the incident's head. */
export const countersFollower: Follower<Head | null> = {
  name: 'counters',
  async follow(tx, { incident, entries, afterSeq, toSeq, memo }) {
    const counts: Count[] = [];
    let head = memo;
    for (const batch of await batchesOf(tx, incident.id, entries, { afterSeq, toSeq })) {
      const to = batch.reduce(headAfter, head ?? FIRST_HEAD);
      const took = await moveWaits(tx, incident.id, { from: head, to, at: batch[0]?.at ?? '' });
      counts.push(...batch.flatMap((entry) => countsOf(entry, took)));
      head = to;
    }
    for (const { type, data, round } of entries) {
      if (type !== 'round.ended' || data.outcome !== 'voided' || round === null) continue;
      counts.push(discarded(await tokensOf(tx, { late: 0, incident_id: incident.id, round })));
    }
    await countWithin(tx, counts);
    return head;
  },
  async forget(tx) {
    await tx.deleteFrom('waits').execute();
    await tx.deleteFrom('counters').where('name', 'in', FROM_THE_RECORD).execute();
    // These were counted as they came, and no entry tells of them.
    await countWithin(tx, [discarded(await tokensOf(tx, { late: 1 }))]);
  },
};

function discarded(value: number): Count {
  return { name: METRIC.discardedTokens, labels: {}, value };
}

/** An incident never stands between two entries of one batch, so no wait begins or ends there. */
async function batchesOf(
  tx: Database,
  incidentId: string,
  entries: Entry[],
  { afterSeq, toSeq }: { afterSeq: number; toSeq: number },
): Promise<Entry[][]> {
  const batches = await tx
    .selectFrom('batches')
    .select(['first_seq', 'last_seq'])
    .where('incident_id', '=', incidentId)
    .where((where) => where.between('last_seq', afterSeq + 1, toSeq))
    .orderBy('last_seq')
    .execute();
  return batches.map(({ first_seq, last_seq }) => entries.slice(first_seq - afterSeq - 1, last_seq - afterSeq));
}

function countsOf({ type, data }: Entry, took: Map<Wait['kind'], number>): Count[] {
  const one = (name: Count['name'], labels: Count['labels']): Count => ({ name, labels, value: 1 });
  const timed = (name: Count['name'], labels: Count['labels'], seconds: number | undefined): Count[] =>
    seconds === undefined ? [] : observed(name, labels, seconds);
  switch (type) {
    case 'round.ended': {
      const labels = { outcome: data.outcome };
      return [one(METRIC.rounds, labels), ...timed(METRIC.roundSeconds, labels, took.get('round'))];
    }
    case 'plan.committed':
      return timed(METRIC.agreementSeconds, { basis: data.basis }, took.get('plan'));
    case 'acceptances.voided':
      return [{ name: METRIC.voidedAcceptances, labels: {}, value: data.acceptances.length }];
    case 'message.dropped':
      return [one(METRIC.droppedMessages, { reason: data.reason })];
    case 'turn.failed':
      return data.reason === NO_ANSWER
        ? []
        : [one(METRIC.failedTurns, { agent: data.agent, error_class: data.reason })];
    case 'escalation.raised':
      return [one(METRIC.escalations, { cause: data.cause })];
    default:
      return [];
  }
}
