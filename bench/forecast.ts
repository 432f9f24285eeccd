import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { wildfire } from '../domains/wildfire/domain.ts';
import { rowsOf } from '../domains/wildfire/land.ts';
import type { WildfireScenario } from '../domains/wildfire/scenario.ts';
import type { Plan, Point } from '../domains/wildfire/schema.ts';
import type { WildfireView } from '../domains/wildfire/state.ts';

const TARGET_MS = 1;
const BATCHES = 9;
const FORECASTS_PER_BATCH = 200;

function viewOf(scenario: WildfireScenario): WildfireView {
  const world = wildfire.open(wildfire.scenarioSchema.parse(scenario), scenario.seed);
  return wildfire.withObservations(wildfire.publicView(world), wildfire.observations(world));
}

/** The map repeated 2 by 5, with a fire in every copy, so that what burns grows with the grid. */
function tenfold(scenario: WildfireScenario): WildfireScenario {
  const rows = rowsOf(scenario.map);
  const copies = [0, 1, 2, 3, 4];
  const inEveryCopy = ({ x, y }: Point): Point[] =>
    copies.flatMap((down) => [0, rows[0]?.length ?? 0].map((east) => ({ x: x + east, y: y + down * rows.length })));
  const map = copies.flatMap(() => rows.map((row) => row + row)).join('\n');
  return { ...scenario, map, ignitions: scenario.ignitions.flatMap(inEveryCopy) };
}

/** CPU time, which other work on the machine disturbs least. Every forecast runs the whole fire again. */
function batchMs(view: WildfireView, plan: Plan): number {
  const start = process.cpuUsage();
  for (let count = 0; count < FORECASTS_PER_BATCH; count++) wildfire.forecast(view, plan);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1_000 / FORECASTS_PER_BATCH;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const file = new URL('../scenarios/wildfire/normal.yaml', import.meta.url);
const scenario = wildfire.scenarioSchema.parse(parse(readFileSync(file, 'utf8')));
const [small, large] = [viewOf(scenario), viewOf(tenfold(scenario))];
const [plan = wildfire.hold(small)] = wildfire.search(small, {
  agent: 'evacuation',
  concession: 1,
  findRoutes: (from, to) => wildfire.findRoutes?.(small, from, to) ?? [],
});

const batches = Array.from({ length: BATCHES }, () => ({ small: batchMs(small, plan), large: batchMs(large, plan) }));
const smallMs = median(batches.map((batch) => batch.small));
const largeMs = median(batches.map((batch) => batch.large));
const gridRatio = large.fire.litAt.length / small.fire.litAt.length;

console.log(`forecast on ${small.fire.litAt.length} cells: ${smallMs.toFixed(3)} ms (target: at most ${TARGET_MS} ms)`);
console.log(
  `forecast on ${large.fire.litAt.length} cells: ${largeMs.toFixed(3)} ms, ` +
    `${(largeMs / smallMs).toFixed(1)} times as long (target: at most ${gridRatio} times)`,
);
process.exitCode = smallMs <= TARGET_MS && largeMs <= gridRatio * smallMs ? 0 : 1;
