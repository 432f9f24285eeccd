import { METRIC } from '../../otel/names.ts';
import type { Archive } from '../../service/process/archive.ts';
import { telemetrySettings } from '../../service/process/telemetry.ts';
import type { TemporalLink } from '../../service/process/temporal-link.ts';
import type { CallCount } from '../../store/model-calls.ts';
import type { TurnDuration } from '../../store/span-figures.ts';
import { costAt, type TokenPrices } from '../../store/span-rank.ts';
import { bucketsOf, byBucket, groupsOf } from './buckets.ts';
import { failuresOf } from './failures.ts';
import { countersFollower } from './follower.ts';
import { modelProblemsOf } from './model-problems.ts';
import { JUDGED_WITHIN_SECONDS, readObjectives } from './objectives.ts';
import { readWorkers } from './outage.ts';
import { readPrices, tokenPricesIn } from './prices.ts';
import type { Health, HealthQuery, Latency } from './shapes.ts';
import { waitsIn } from './waits.ts';

const STUCK_ROUNDS_SHOWN = 50;
const SPEAKERS_SHOWN = 50;

const STUCK_REASONS = {
  silent: 'It has written nothing for several minutes.',
  overtaken: 'Evidence overtakes every plan, even that of a protected round.',
};

export async function readHealth(archive: Archive, temporal: TemporalLink, { window }: HealthQuery): Promise<Health> {
  const { store, settings } = archive;
  const { spanFigures, modelCalls, counters } = store;
  const buckets = bucketsOf(window);
  const from = new Date(buckets.fromMs).toISOString();
  const work = await spanFigures.work(buckets);
  const calls = await modelCalls.counts(buckets);
  const priceTable = await readPrices(settings);
  const prices = tokenPricesIn(priceTable);
  const latency = (kind: 'round' | 'model', durations: { bucket: number; ms: number }[]): Latency => ({
    ...quantilesOf(durations),
    points: byBucket(durations).map(quantilesOf),
    spans: { kind, from },
  });
  return {
    buckets: byBucket([]).map((_none, index) => new Date(buckets.fromMs + index * buckets.bucketMs).toISOString()),
    bucketSeconds: buckets.bucketMs / 1000,
    agentKinds: [...new Set(work.flatMap(({ agentKind }) => agentKind ?? []))].sort(),
    storesSpans: !telemetrySettings(settings.env).disabled,
    modelProblems: modelProblemsOf(await modelCalls.failing(buckets.fromMs)),
    objectives: await readObjectives(store, buckets.fromMs),
    judgeBacklog: await readJudgeBacklog(archive),
    failures: failuresOf(calls, work, from),
    latency: {
      round: latency('round', await spanFigures.roundDurations(buckets)),
      model: latency('model', await modelCalls.durations(buckets)),
      turns: turnLatencies(await spanFigures.turnDurations(buckets.fromMs), from),
    },
    priceProblem: priceTable.problem,
    spend: {
      ...spendOf(calls, prices),
      points: byBucket(calls).map((rows) => spendOf(rows, prices)),
      spans: { kind: 'model', from },
    },
    temporal: await readWorkers(archive, temporal),
    stuckRounds: await readStuckRounds(archive),
    exporters: (await counters.exportFailures()).map(({ exporter, failures }) => ({ name: exporter, failures })),
    store: await spanFigures.storeSize(),
  };
}

function quantilesOf(durations: { ms: number }[]): Latency['points'][number] {
  const sorted = Float64Array.from(durations, ({ ms }) => ms).sort();
  const at = (share: number): number | null => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
  return { count: sorted.length, p50Ms: at(0.5), p95Ms: at(0.95) };
}

function turnLatencies(turns: TurnDuration[], from: string): Health['latency']['turns'] {
  return groupsOf(turns, ({ agent, agentKind, model }) => JSON.stringify([agent, agentKind, model]))
    .map(([, own]): Health['latency']['turns'][number] => {
      const { agentKind, model } = own[0];
      const agent = own[0].agent ?? '';
      return {
        ...{ agent, agentKind, model, ...quantilesOf(own) },
        failed: own.filter(({ errorClass }) => errorClass).length,
        spans: { kind: 'turn', agent, ...(model && { model }), from },
      };
    })
    .sort((a, b) => (b.p95Ms ?? 0) - (a.p95Ms ?? 0))
    .slice(0, SPEAKERS_SHOWN);
}

function spendOf(counts: CallCount[], prices: TokenPrices[]): Health['spend']['points'][number] {
  const spend = { inputTokens: 0, outputTokens: 0, costUsd: 0, unpricedTokens: 0, callsWithoutUsage: 0 };
  for (const count of counts) {
    const cost = costAt(prices, count.model, count);
    spend.callsWithoutUsage += count.withoutUsage;
    spend.inputTokens += count.input;
    spend.outputTokens += count.output;
    if (cost === null) spend.unpricedTokens += count.input + count.output;
    else spend.costUsd += cost;
  }
  return spend;
}

async function readJudgeBacklog(archive: Archive): Promise<Health['judgeBacklog']> {
  const evaluation = archive.features.find(({ name }) => name === 'evaluation');
  const samples = (await evaluation?.metrics?.(archive, Date.now())) ?? [];
  if (samples.length === 0) return null;
  const figure = (metric: string): number => samples.find(({ name }) => name === metric)?.value ?? 0;
  return {
    rounds: figure(METRIC.unjudgedRounds),
    oldestSeconds: figure(METRIC.unjudgedAge),
    allowedSeconds: JUDGED_WITHIN_SECONDS,
  };
}

async function readStuckRounds(archive: Archive): Promise<Health['stuckRounds']> {
  const { store } = archive;
  await store.cursors.catchUp(countersFollower);
  const waits = await waitsIn(archive, Date.now());
  const stuck = (await waits.stuckRounds(Date.now(), STUCK_ROUNDS_SHOWN)).map(async ({ why, ...round }) => ({
    ...round,
    name: (await store.incidents.find(round.incidentId))?.name ?? round.incidentId,
    reason: STUCK_REASONS[why],
    spans: { incidentId: round.incidentId },
  }));
  return Promise.all(stuck);
}
