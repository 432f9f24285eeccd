import type { Archive } from '../../service/process/archive.ts';
import { type TemporalLink, Unavailable } from '../../service/process/temporal-link.ts';
import type { SpanFilter } from '../../service/shapes/spans.ts';
import type { Buckets, TokenCount, WorkCount } from '../../store/span-figures.ts';
import { timeOf } from '../history/runs.ts';
import { countersFollower } from './follower.ts';
import { type PriceTable, priceOf, readPrices } from './prices.ts';
import type { FailureSeries, Health, HealthQuery, Latency } from './shapes.ts';
import { waitsIn } from './waits.ts';

const BUCKETS = 30;
const WINDOW_HOURS = { '1h': 1, '6h': 6, '24h': 24, '7d': 168 };
const SERIES_SHOWN = 20;
const STUCK_ROUNDS_SHOWN = 50;

/** Temporal lists a worker for minutes after it has gone. A live one polls again within about a minute. */
const POLLED_WITHIN_MS = 90_000;
const WORKFLOW_TASK_QUEUE = 1;

const STUCK_REASONS = {
  silent: 'It has written nothing for several minutes.',
  overtaken: 'Evidence overtakes every plan, even that of a protected round.',
};

export async function readHealth(archive: Archive, temporal: TemporalLink, { window }: HealthQuery): Promise<Health> {
  const { spanFigures, counters } = archive.store;
  const bucketMs = (WINDOW_HOURS[window] * 3_600_000) / BUCKETS;
  const buckets: Buckets = { bucketMs, fromMs: (Math.floor(Date.now() / bucketMs) + 1 - BUCKETS) * bucketMs };
  const from = new Date(buckets.fromMs).toISOString();
  const work = await spanFigures.work(buckets);
  const tokens = await spanFigures.tokens(buckets);
  const prices = await readPrices(archive.settings);
  const latency = async (kind: 'round' | 'model'): Promise<Latency> => {
    const durations = await spanFigures.durations(kind, buckets);
    return { ...quantilesOf(durations), points: byBucket(durations).map(quantilesOf), spans: { kind, from } };
  };
  return {
    buckets: byBucket([]).map((_none, index) => new Date(buckets.fromMs + index * bucketMs).toISOString()),
    bucketSeconds: bucketMs / 1000,
    agentKinds: [...new Set(work.flatMap(({ agentKind }) => agentKind ?? []))].sort(),
    failures: {
      byActivity: failuresBy('activity', work, { kind: 'activity', from }),
      byAgent: failuresBy('agent', work, { kind: 'work', from }),
      byErrorClass: failuresBy('errorClass', work, { kind: 'work', from }),
    },
    latency: { round: await latency('round'), model: await latency('model') },
    spend: {
      ...spendOf(tokens, prices),
      points: byBucket(tokens).map((rows) => spendOf(rows, prices)),
      spans: { kind: 'model', from },
    },
    temporal: await readWorkers(temporal),
    stuckRounds: await readStuckRounds(archive),
    exporters: (await counters.exportFailures()).map(({ exporter, failures }) => ({ name: exporter, failures })),
    store: await spanFigures.storeSize(),
  };
}

/** What a clock that runs ahead has dated goes into the last bucket. */
function byBucket<Row extends { bucket: number }>(rows: Row[]): Row[][] {
  const groups = Array.from({ length: BUCKETS }, (): Row[] => []);
  for (const row of rows) groups[Math.min(row.bucket, BUCKETS - 1)]?.push(row);
  return groups;
}

function failuresBy(
  facet: 'activity' | 'agent' | 'errorClass',
  work: WorkCount[],
  filter: SpanFilter,
): FailureSeries[] {
  const sum = (rows: WorkCount[]): number => rows.reduce((total, { count }) => total + count, 0);
  const series = [...new Set(work.flatMap((row) => row[facet] ?? []))].map((key) => {
    const rate = (rows: WorkCount[]): { total: number; failed: number } => {
      const own = rows.filter((row) => row[facet] === key);
      return { total: sum(facet === 'errorClass' ? rows : own), failed: sum(own.filter((row) => row.errorClass)) };
    };
    const whole = rate(work);
    const spans: SpanFilter = { ...filter, [facet]: key, ...(whole.failed > 0 && { failed: 'true' }) };
    return { key, ...whole, points: byBucket(work).map(rate), spans };
  });
  return series.sort((a, b) => b.failed - a.failed || b.total - a.total).slice(0, SERIES_SHOWN);
}

function quantilesOf(durations: { ms: number }[]): Latency['points'][number] {
  const sorted = Float64Array.from(durations, ({ ms }) => ms).sort();
  const at = (share: number): number | null => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
  return { count: sorted.length, p50Ms: at(0.5), p95Ms: at(0.95) };
}

function spendOf(counts: TokenCount[], prices: PriceTable): Health['spend']['points'][number] {
  const spend = { inputTokens: 0, outputTokens: 0, costUsd: 0, unpricedTokens: 0, callsWithoutUsage: 0 };
  for (const { model, input, output, cacheRead, cacheWrite, withoutUsage } of counts) {
    spend.callsWithoutUsage += withoutUsage;
    if (priceOf(prices, model, 'input') === null) spend.unpricedTokens += input + output;
    spend.inputTokens += input;
    spend.outputTokens += output;
    const byType = { input: input - cacheRead - cacheWrite, output, cache_read: cacheRead, cache_write: cacheWrite };
    for (const [type, count] of Object.entries(byType)) spend.costUsd += count * (priceOf(prices, model, type) ?? 0);
  }
  return spend;
}

async function readWorkers(temporal: TemporalLink): Promise<Health['temporal']> {
  try {
    const { pollers } = await temporal.use(({ client, cluster: { namespace }, taskQueue: name }) =>
      client.workflowService.describeTaskQueue({ namespace, taskQueue: { name }, taskQueueType: WORKFLOW_TASK_QUEUE }),
    );
    const workers = pollers
      .map(({ identity, lastAccessTime }) => ({ identity: identity ?? '', lastPolledAt: timeOf(lastAccessTime) }))
      .filter(({ lastPolledAt }) => Date.now() - Date.parse(lastPolledAt ?? '') < POLLED_WITHIN_MS);
    return { reachable: true, problem: workers.length > 0 ? null : 'No worker is polling.', workers };
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    return { reachable: false, problem: error.message, workers: [] };
  }
}

async function readStuckRounds({ store }: Archive): Promise<Health['stuckRounds']> {
  await store.cursors.catchUp(countersFollower);
  const stuck = (await waitsIn(store).stuckRounds(Date.now(), STUCK_ROUNDS_SHOWN)).map(async ({ why, ...round }) => ({
    ...round,
    name: (await store.incidents.find(round.incidentId))?.name ?? round.incidentId,
    reason: STUCK_REASONS[why],
    spans: { incidentId: round.incidentId },
  }));
  return Promise.all(stuck);
}
