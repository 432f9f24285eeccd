import type { z } from 'zod';
import { requireKnown, requireUnique } from '../../protocol/scenario.ts';
import { COVER, placesOf, rowsOf } from './land.ts';
import { agentsOf } from './medical.ts';
import { type Site, shapeSchema, type WildfireScenario } from './scenario.ts';
import { type Fact, type Point, WILDFIRE_LIMITS, type WildfireEvidence } from './schema.ts';

type Path = (string | number)[];

/** A name or a cell that has to be on the site. */
type Reference = { path: Path } & ({ name: string; known: string[] } | { point: Point });

const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id);

function referencesIn(site: Site, item: WildfireEvidence | Fact, path: Path): Reference[] {
  const name = (field: string, value: string, items: { id: string }[]): Reference[] => [
    { path: [...path, field], name: value, known: idsOf(items) },
  ];
  if ('fact' in item) {
    const owner = { path: [...path, 'agent'], name: item.agent, known: agentsOf(site) };
    return [owner, ...referencesIn(site, item.fact, [...path, 'fact'])];
  }
  if ('road' in item) return name('road', item.road, site.roads);
  if ('shelter' in item) return name('shelter', item.shelter, site.shelters);
  if ('community' in item) return name('community', item.community, site.communities);
  if ('vehicle' in item) return name('vehicle', item.vehicle, site.vehicles);
  if ('unit' in item) return name('unit', item.unit, [...site.vehicles, ...site.crews]);
  if ('around' in item) return [{ path: [...path, 'around'], point: item.around }];
  return 'cells' in item ? item.cells.map((point, index) => ({ path: [...path, 'cells', index], point })) : [];
}

function offMap(rows: string[], { x, y }: Point): string | null {
  const width = rows[0]?.length ?? 0;
  if (x < width && y < rows.length) return null;
  return `(${x}, ${y}) is off the map; x runs from 0 to ${width - 1} and y from 0 to ${rows.length - 1}`;
}

/** Why this evidence is not about this site, or null if it is. */
export function strayReference(site: Site, evidence: WildfireEvidence): string | null {
  const rows = rowsOf(site.map);
  const problems = referencesIn(site, evidence, []).map((reference) => {
    if ('point' in reference) return offMap(rows, reference.point);
    const { name, known } = reference;
    return known.includes(name) ? null : `"${name}" is not one of: ${known.join(', ')}`;
  });
  return problems.find((problem) => problem !== null) ?? null;
}

const PLACE_LISTS = ['communities', 'shelters', 'junctions', 'lines'] as const;
const UNIT_LISTS = ['vehicles', 'crews'] as const;

function referencesOf(scenario: WildfireScenario): Reference[] {
  const known = idsOf(placesOf(scenario));
  return [
    ...scenario.ignitions.map((point, index) => ({ path: ['ignitions', index], point })),
    ...PLACE_LISTS.flatMap((list) => scenario[list].map(({ at }, index) => ({ path: [list, index, 'at'], point: at }))),
    ...scenario.lines.map(({ to }, index) => ({ path: ['lines', index, 'to'], point: to })),
    ...scenario.roads.flatMap((road, index) =>
      (['from', 'to'] as const).map((end) => ({ path: ['roads', index, end], name: road[end], known })),
    ),
    ...UNIT_LISTS.flatMap((list) =>
      scenario[list].map(({ at }, index) => ({ path: [list, index, 'at'], name: at, known })),
    ),
    ...scenario.observations.flatMap((observation, index) =>
      referencesIn(scenario, { kind: 'observation', ...observation }, ['observations', index]),
    ),
    ...scenario.script.flatMap(({ evidence }, index) =>
      referencesIn(scenario, evidence, ['script', index, 'evidence']),
    ),
  ];
}

function mapProblem(rows: string[]): string | null {
  const width = rows[0]?.length ?? 0;
  const { side } = WILDFIRE_LIMITS;
  if (width === 0) return 'the map is empty; draw a line of cells for each row';
  if (rows[0]?.includes(' ')) return 'the map has spaces in a row; start it with "map: |" and put none between cells';
  if (width > side || rows.length > side) {
    return `the map is ${width} by ${rows.length} cells, and the limit is ${side} by ${side}; crop it`;
  }
  for (const [y, row] of rows.entries()) {
    const x = [...row].findIndex((symbol) => !Object.hasOwn(COVER, symbol));
    if (x >= 0) return `cell (${x}, ${y}) is "${[...row][x]}"; use one of ${Object.keys(COVER).join(' ')}`;
    if (row.length !== width) return `row ${y} has ${row.length} cells and row 0 has ${width}; make them equal`;
  }
  return null;
}

function checkIds(scenario: WildfireScenario, context: z.RefinementCtx): void {
  const entries = (
    list: (typeof PLACE_LISTS | typeof UNIT_LISTS)[number] | 'roads' | 'observations',
  ): [string, Path][] => scenario[list].map(({ id }, index) => [id, [list, index, 'id']]);
  const scripted = scenario.script.flatMap(({ evidence }, index): [string, Path][] =>
    evidence.kind === 'observation' ? [[evidence.id, ['script', index, 'evidence', 'id']]] : [],
  );
  const groups = [
    PLACE_LISTS.flatMap(entries),
    UNIT_LISTS.flatMap(entries),
    entries('roads'),
    [...entries('observations'), ...scripted],
  ];
  for (const group of groups) {
    const ids = group.map(([id]) => id);
    requireUnique(context, ids, (index) => group[index]?.[1] ?? []);
  }
}

export const scenarioSchema = shapeSchema.superRefine((scenario, context) => {
  const report = (path: Path, message: string | null): void => {
    if (message !== null) context.addIssue({ code: 'custom', path, message });
  };
  const rows = rowsOf(scenario.map);
  const badMap = mapProblem(rows);
  if (badMap !== null) return report(['map'], badMap);

  checkIds(scenario, context);
  for (const reference of referencesOf(scenario)) {
    if ('point' in reference) report(reference.path, offMap(rows, reference.point));
    else requireKnown(context, reference.path, reference.name, reference.known);
  }
  for (const [index, { x, y }] of scenario.ignitions.entries()) {
    if (COVER[rows[y]?.[x] ?? '']?.kindling !== 0) continue;
    report(['ignitions', index], `nothing can burn at (${x}, ${y}); move it to grass, brush or timber`);
  }
  for (const [index, { from, to }] of scenario.roads.entries()) {
    if (from === to) report(['roads', index, 'to'], 'a road joins two different places; change one end');
  }
  const endSeconds = scenario.minutes * 60;
  for (const [index, { atSeconds = 0 }] of scenario.script.entries()) {
    if (atSeconds < endSeconds) continue;
    report(['script', index, 'atSeconds'], `the incident ends at ${endSeconds} s; make it earlier, or raise "minutes"`);
  }
});
