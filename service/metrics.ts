import { log } from '../otel/log.ts';
import type { Sample } from '../otel/metrics.ts';
import { METRIC } from '../otel/names.ts';
import { STATUSES } from '../protocol/record/head.ts';
import type { Archive } from './archive.ts';
import { type PriceTable, priceOf, readPrices } from './prices.ts';

/** The figures of the whole installation, from the store. Every process on it gives the same. */
export async function readMetrics({ store, settings }: Archive, nowMs = Date.now()): Promise<Sample[]> {
  const age = (name: Sample['name'], since: string | null | undefined): Sample => ({
    name,
    labels: {},
    value: since ? Math.max(0, nowMs - Date.parse(since)) / 1000 : 0,
  });
  const counts = await store.counters.read();
  const open = await store.waits.openIncidents();
  const [stuck] = await store.waits.stuckRounds(nowMs, 1);
  const exportFailures = await store.counters.exportFailures();
  const prices = await readPrices(settings);
  if (prices.problem) log.warn({ file: prices.file, problem: prices.problem }, 'The price table cannot be used.');
  const backlog = await store.evaluation.backlog.size();
  return [
    ...counts,
    ...costsOf(counts, prices),
    { name: METRIC.unjudgedRounds, labels: {}, value: backlog.rounds },
    age(METRIC.unjudgedAge, backlog.since),
    ...STATUSES.filter((status) => status !== 'closed').map((status) => ({
      name: METRIC.incidents,
      labels: { status },
      value: open.find((row) => row.status === status)?.count ?? 0,
    })),
    age(METRIC.stuckRoundAge, stuck?.since),
    age(METRIC.escalationAge, await store.waits.oldest('escalation')),
    age(METRIC.timeWithoutPlan, await store.waits.oldest('plan')),
    ...exportFailures.map(({ exporter, failures }) => ({
      name: METRIC.exportFailures,
      labels: { exporter },
      value: failures,
    })),
  ];
}

/** The answer to `GET /metrics`. */
export async function scrapeMetrics(archive: Archive): Promise<{ contentType: string; text: string }> {
  const { PROMETHEUS_CONTENT_TYPE, prometheusText } = await import('../otel/prometheus.ts');
  return { contentType: PROMETHEUS_CONTENT_TYPE, text: prometheusText(await readMetrics(archive)) };
}

/** Cost is a gauge, since an edit of the prices changes it. Its rate is that of the tokens, times their price. */
function costsOf(counts: Sample[], prices: PriceTable): Sample[] {
  const unitPrices: Sample[] = [];
  const costs = new Map<string, number>();
  let unpriced = 0;
  for (const { labels, value } of counts.filter(({ name }) => name === METRIC.tokens)) {
    const { model = '', type = '' } = labels;
    const price = priceOf(prices, model, type);
    if (price === null) {
      unpriced += value;
    } else {
      unitPrices.push({ name: METRIC.tokenPrice, labels, value: price });
      costs.set(model, (costs.get(model) ?? 0) + price * value);
    }
  }
  return [
    ...unitPrices,
    ...[...costs].map(([model, value]) => ({ name: METRIC.cost, labels: { model }, value })),
    { name: METRIC.unpricedTokens, labels: {}, value: unpriced },
  ];
}
