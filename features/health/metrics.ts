import { log } from '../../otel/log.ts';
import type { Sample } from '../../otel/metrics.ts';
import { METRIC } from '../../otel/names.ts';
import { STATUSES } from '../../protocol/record/head.ts';
import type { Archive } from '../../service/process/archive.ts';
import { ageSample } from '../../service/process/metrics.ts';
import { countersFollower } from './follower.ts';
import { objectivesFollower, unseenObjectiveEvents } from './objectives.ts';
import { type PriceTable, priceOf, readPrices } from './prices.ts';
import { waitsIn } from './waits.ts';

/** A model that nobody has called for this long is no longer known to be failing. */
const FAILING_MS = 3_600_000;
const FAILING_SERIES = 50;

export async function healthMetrics(archive: Archive, nowMs: number): Promise<Sample[]> {
  const { store, settings } = archive;
  await store.cursors.catchUp(countersFollower);
  await store.cursors.catchUp(objectivesFollower);
  const counts = await store.counters.read();
  const waits = await waitsIn(archive, nowMs);
  const open = await waits.openIncidents();
  const [stuck] = await waits.stuckRounds(nowMs, 1);
  const exportFailures = await store.counters.exportFailures();
  const failing = await store.modelCalls.failing(nowMs - FAILING_MS);
  const prices = await readPrices(settings);
  if (prices.problem) log.warn({ file: prices.file, problem: prices.problem }, 'The price table cannot be used.');
  return [
    ...counts,
    ...unseenObjectiveEvents(counts),
    ...costsOf(counts, prices),
    ...failing.slice(0, FAILING_SERIES).map(({ purpose, model, errorClass, count }) => ({
      name: METRIC.failingModelCalls,
      labels: { purpose, model, error_class: errorClass },
      value: count,
    })),
    { name: METRIC.workers, labels: {}, value: (await store.workers.alive()).length },
    ...STATUSES.filter((status) => status !== 'closed').map((status) => ({
      name: METRIC.incidents,
      labels: { status },
      value: open.find((row) => row.status === status)?.count ?? 0,
    })),
    ageSample(METRIC.stuckRoundAge, stuck?.since, nowMs),
    ageSample(METRIC.escalationAge, await waits.oldest('escalation'), nowMs),
    ageSample(METRIC.timeWithoutPlan, await waits.oldest('plan'), nowMs),
    ...exportFailures.map(({ exporter, failures }) => ({
      name: METRIC.exportFailures,
      labels: { exporter },
      value: failures,
    })),
  ];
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
