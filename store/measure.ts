import { METRIC } from '../otel/names.ts';
import type { Tip } from '../protocol/record/chain.ts';
import type { Entry } from '../protocol/record/entry.ts';
import { type Count, countWithin, observed } from './counters.ts';
import { tokensOfRound } from './spending.ts';
import type { Database } from './tables.ts';
import { moveWaits, type Wait } from './waits.ts';

interface Append {
  from: Tip;
  to: Tip;
  entries: Entry[];
  at: string;
}

/** Counts entries in the transaction that first writes them, so no replay or retry counts one twice. */
export async function measureWithin(
  tx: Database,
  incidentId: string,
  { from, to, entries, at }: Append,
): Promise<void> {
  const took = await moveWaits(tx, incidentId, { from: from.seq === 0 ? null : from.head, to: to.head, at });
  const counts = entries.flatMap((entry) => countsOf(entry, took));
  for (const { type, data, round } of entries) {
    if (type === 'round.ended' && data.outcome === 'voided' && round !== null) {
      counts.push({ name: METRIC.discardedTokens, labels: {}, value: await tokensOfRound(tx, incidentId, round) });
    }
  }
  await countWithin(tx, counts);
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
      return [one(METRIC.failedTurns, { agent: data.agent, error_class: data.reason })];
    case 'escalation.raised':
      return [one(METRIC.escalations, { cause: data.cause })];
    default:
      return [];
  }
}
