import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseDocument } from '../../files/document.ts';
import { packagePath } from '../../files/package-path.ts';
import { problemsOf, refuseProblems } from '../../files/problems.ts';
import { tidy } from '../../files/shape.ts';
import { readText } from '../../files/text.ts';
import type { Settings } from '../../service/process/settings.ts';
import type { TokenPrices } from '../../store/span-rank.ts';

const MAX_BYTES = 64 * 1024;
const TOKENS_PER_PRICE = 1_000_000;

const usd = z.number().min(0);
const pricesSchema = z.record(
  z.string(),
  z.strictObject({ input: usd, output: usd, cache_read: usd.optional(), cache_write: usd.optional() }),
);

export interface PriceTable {
  file: string;
  /** Estimates, in US dollars for a million tokens, by the start of a model's id. */
  models: z.infer<typeof pricesSchema>;
  /** Why the file could not be used. No model has a price then. */
  problem: string | null;
}

/** Read anew each time, so that an edit needs no restart. */
export async function readPrices({ pricesFile, dataFolder }: Settings): Promise<PriceTable> {
  const own = join(dataFolder, 'prices.yaml');
  const file = pricesFile ?? (existsSync(own) ? own : packagePath('otel', 'prices.yaml'));
  try {
    const source = parseDocument(await readText(file, MAX_BYTES), file);
    const shape = [z.toJSONSchema(pricesSchema, { io: 'input' })];
    const parsed = pricesSchema.safeParse(tidy(source.value, shape), { reportInput: true });
    if (!parsed.success) throw refuseProblems(source, problemsOf(parsed.error.issues, shape));
    return { file, models: parsed.data, problem: null };
  } catch (error) {
    return { file, models: {}, problem: error instanceof Error ? error.message : String(error) };
  }
}

/** Of one token. Cached tokens with no price of their own cost as much as any input. */
export function priceOf({ models }: PriceTable, model: string, type: string): number | null {
  const [match] = Object.entries(models)
    .filter(([start]) => model.toLowerCase().startsWith(start.toLowerCase()))
    .sort(([a], [b]) => b.length - a.length);
  if (!match) return null;
  const prices: Record<string, number | undefined> = match[1];
  return (prices[type] ?? match[1].input) / TOKENS_PER_PRICE;
}

/** The longest name first, which is the one that counts. */
export function tokenPricesIn(table: PriceTable): TokenPrices[] {
  return Object.keys(table.models)
    .sort((a, b) => b.length - a.length)
    .map((start) => {
      const of = (type: string): number => priceOf(table, start, type) ?? 0;
      const cached = { cacheRead: of('cache_read'), cacheWrite: of('cache_write') };
      return { start: start.toLowerCase(), input: of('input'), output: of('output'), ...cached };
    });
}
