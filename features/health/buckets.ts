import type { Buckets } from '../../store/span-figures.ts';
import type { HealthQuery } from './shapes.ts';

const BUCKETS = 30;
const WINDOW_HOURS = { '1h': 1, '6h': 6, '24h': 24, '7d': 168 };

export const LONGEST_WINDOW_MS = WINDOW_HOURS['7d'] * 3_600_000;

export function bucketsOf(window: HealthQuery['window']): Buckets {
  const bucketMs = (WINDOW_HOURS[window] * 3_600_000) / BUCKETS;
  return { bucketMs, fromMs: (Math.floor(Date.now() / bucketMs) + 1 - BUCKETS) * bucketMs };
}

/** What a clock that runs ahead has dated goes into the last bucket. */
export function byBucket<Row extends { bucket: number }>(rows: Row[]): Row[][] {
  const groups = Array.from({ length: BUCKETS }, (): Row[] => []);
  for (const row of rows) groups[Math.min(row.bucket, BUCKETS - 1)]?.push(row);
  return groups;
}

export function groupsOf<Row>(rows: Row[], keyOf: (row: Row) => string | null): [string, [Row, ...Row[]]][] {
  const groups = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (key !== null && !groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return [...groups];
}
