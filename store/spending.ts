import { sql } from 'kysely';
import { METRIC } from '../otel/names.ts';
import type { Head } from '../protocol/record/head.ts';
import type { Count } from './counters.ts';
import type { Database, Tables } from './tables.ts';

type CallKey = Pick<Tables['attempts'], 'incident_id' | 'round' | 'exchange' | 'agent' | 'step' | 'attempt'>;

/** What some attempts have taken from a budget. */
export const BUDGETED_TOKENS = sql<number>`sum(input_tokens + output_tokens + estimated_tokens)`;

/** A voided round's calls are counted from the record. This is for one that came back after its round had ended. */
export async function discardedIfLate(tx: Database, call: CallKey, tokens: number): Promise<Count[]> {
  const incident = await tx
    .selectFrom('incidents')
    .select('head')
    .where('id', '=', call.incident_id)
    .executeTakeFirst();
  const isTurn = call.exchange > 0;
  if (!isTurn || !incident || (JSON.parse(incident.head) as Head).openRound === call.round) return [];
  await tx
    .updateTable('attempts')
    .set({ late: 1 })
    .where((where) => where.and(call))
    .execute();
  return [{ name: METRIC.discardedTokens, labels: {}, value: tokens }];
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
