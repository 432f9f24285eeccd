import { sql } from 'kysely';
import { METRIC } from '../otel/names.ts';
import type { Head } from '../protocol/record/head.ts';
import { type Count, countWithin } from './counters.ts';
import type { Database, Tables } from './tables.ts';

export const CALL_COLUMNS = [
  'incident_id',
  'round',
  'exchange',
  'agent',
  'step',
  'attempt',
  'model',
  'input_tokens',
  'output_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
] as const;

/** What some attempts have taken from a budget. */
export const BUDGETED_TOKENS = sql<number>`sum(input_tokens + output_tokens + estimated_tokens)`;

/** Counts a model call's tokens, in the transaction that stores them. */
export async function countTokensWithin(
  tx: Database,
  call: Pick<Tables['attempts'], (typeof CALL_COLUMNS)[number]>,
): Promise<void> {
  const { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens } = call;
  const byType = {
    input: input_tokens - cache_read_tokens - cache_write_tokens,
    output: output_tokens,
    cache_read: cache_read_tokens,
    cache_write: cache_write_tokens,
  };
  const model = call.model ?? 'unknown';
  const counts = Object.entries(byType).map(
    ([type, value]): Count => ({ name: METRIC.tokens, labels: { model, type }, value }),
  );

  // A voided round's calls are counted from the record. This one may have come back after the round had ended.
  const incident = await tx
    .selectFrom('incidents')
    .select('head')
    .where('id', '=', call.incident_id)
    .executeTakeFirst();
  const isTurn = call.exchange > 0;
  if (isTurn && incident && (JSON.parse(incident.head) as Head).openRound !== call.round) {
    counts.push({ name: METRIC.discardedTokens, labels: {}, value: input_tokens + output_tokens });
    const { incident_id, round, exchange, agent, step, attempt } = call;
    await tx
      .updateTable('attempts')
      .set({ late: 1 })
      .where((where) => where.and({ incident_id, round, exchange, agent, step, attempt }))
      .execute();
  }
  await countWithin(tx, counts);
}

export async function tokensOf(
  tx: Database,
  calls: { late: 0 | 1; incident_id?: string; round?: number },
): Promise<number> {
  const { input, output } = await tx
    .selectFrom('attempts')
    .select(({ fn }) => [fn.sum('input_tokens').as('input'), fn.sum('output_tokens').as('output')])
    .where((where) => where.and(calls))
    .executeTakeFirstOrThrow();
  return Number(input) + Number(output);
}
