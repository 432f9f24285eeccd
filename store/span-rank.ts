import { type RawBuilder, sql } from 'kysely';
import type { Tokens } from '../models/request.ts';
import { GEN_AI } from '../otel/names.ts';
import { dialectOf } from './dialect.ts';
import type { Database } from './tables.ts';

/** Of one token of each type, for the models whose id starts with `start`, in lower case. */
export interface TokenPrices {
  start: string;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** How to order a list of spans, and where to go on in it. */
export interface Ranking {
  sort?: 'start' | 'duration' | 'tokens' | 'cost';
  /** The first that matches a model counts. */
  prices?: TokenPrices[];
  below?: { rank: number; spanId: string } | undefined;
}

type UsageColumns = Record<'model' | 'cacheRead' | 'cacheWrite', RawBuilder<unknown>>;

/** A span with no usage, or with no price, ranks below one that cost nothing. */
const UNKNOWN_RANK = -1;

/** For any table of spans that has the columns named here. */
export function rankOf({ sort = 'start', prices = [] }: Ranking, usage: UsageColumns): RawBuilder<number> {
  if (sort === 'start') return sql`start_ms`;
  if (sort === 'duration') return sql`duration_ms`;
  const value = sort === 'tokens' ? sql`cast(input_tokens as float) + output_tokens` : costOf(prices, usage);
  return sql`cast(coalesce(${value}, ${sql.lit(UNKNOWN_RANK)}) as float)`;
}

function costOf(prices: TokenPrices[], usage: UsageColumns): RawBuilder<unknown> {
  if (prices.length === 0) return sql`null`;
  const times = (tokens: RawBuilder<unknown>, price: number): RawBuilder<unknown> =>
    sql`${tokens} * cast(${price} as float)`;
  const cases = prices.map(
    ({ start, input, output, cacheRead, cacheWrite }) =>
      sql`when substr(lower(${usage.model}), 1, ${sql.lit([...start].length)}) = ${start} then
        ${times(sql`input_tokens`, input)} + ${times(sql`output_tokens`, output)}
        + ${times(sql`coalesce(${usage.cacheRead}, 0)`, cacheRead - input)}
        + ${times(sql`coalesce(${usage.cacheWrite}, 0)`, cacheWrite - input)}`,
  );
  // Most spans have no usage, and their attributes need not be read.
  return sql`case when input_tokens is null then null ${sql.join(cases, sql` `)} end`;
}

/** Muster's own spans have their cached tokens among their attributes. */
export function ownUsage(db: Database): UsageColumns {
  const attribute = (name: string): RawBuilder<unknown> =>
    dialectOf(db) === 'postgres'
      ? sql`cast(cast(body as json) -> 'attributes' ->> cast(${name} as text) as bigint)`
      : sql`json_extract(body, ${`$.attributes."${name}"`})`;
  return {
    model: sql`model`,
    cacheRead: attribute(GEN_AI.cacheReadTokens),
    cacheWrite: attribute(GEN_AI.cacheWriteTokens),
  };
}

/** The same cost as that by which spans are ranked, or null for a model with no price. */
export function costAt(prices: TokenPrices[], model: string | null, tokens: Tokens): number | null {
  const price = prices.find(({ start }) => model?.toLowerCase().startsWith(start));
  if (!price) return null;
  const { input, output, cacheRead, cacheWrite } = tokens;
  const cached = cacheRead * price.cacheRead + cacheWrite * price.cacheWrite;
  return (input - cacheRead - cacheWrite) * price.input + cached + output * price.output;
}
