import { METRIC } from '../otel/names.ts';
import type { Head } from '../protocol/record/head.ts';
import { type Count, countWithin } from './counters.ts';
import type { Database, Tables } from './tables.ts';

export const CALL_COLUMNS = [
  'incident_id',
  'round',
  'exchange',
  'model',
  'input_tokens',
  'output_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
] as const;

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

  // The voiding of a round counts the calls that it had by then. This one may have come back just after.
  const incident = await tx
    .selectFrom('incidents')
    .select('head')
    .where('id', '=', call.incident_id)
    .executeTakeFirst();
  const isTurn = call.exchange > 0;
  if (isTurn && incident && (JSON.parse(incident.head) as Head).openRound !== call.round) {
    counts.push({ name: METRIC.discardedTokens, labels: {}, value: input_tokens + output_tokens });
  }
  await countWithin(tx, counts);
}

export async function tokensOfRound(tx: Database, incidentId: string, round: number): Promise<number> {
  const { input, output } = await tx
    .selectFrom('attempts')
    .select(({ fn }) => [fn.sum('input_tokens').as('input'), fn.sum('output_tokens').as('output')])
    .where((where) => where.and({ incident_id: incidentId, round }))
    .executeTakeFirstOrThrow();
  return Number(input) + Number(output);
}
