import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dispatch } from '../../../domains/dispatch/domain.ts';
import { endMs, reroute, route } from '../../../domains/dispatch/routing.ts';
import { loadScenario } from '../../../service/scenario/load.ts';
import { scratch } from '../../harness/files.ts';
import { at, field } from './field.ts';

const [WEST, EAST, NORTH] = [
  { x: 0, y: 0 },
  { x: 1000, y: 0 },
  { x: 0, y: 1000 },
];

const street = (properties, ...points) => ({
  type: 'Feature',
  properties,
  geometry: { type: 'LineString', coordinates: points.map(({ x, y }) => [at(x, y).lon, at(x, y).lat]) },
});

/** A direct street with these tags, and a long way round. */
const triangle = (tags, ...more) => ({
  type: 'FeatureCollection',
  features: [street({ name: 'Direct', ...tags }, WEST, EAST), street({ name: 'Round' }, WEST, NORTH, EAST), ...more],
});

const cityOf = (changes) => dispatch.open(dispatch.scenarioSchema.parse(field([], changes)), 1).city;
const wayOf = (trip) => `${trip.at(-1).via} ${Math.round(endMs(trip) / 1000)}`;

describe('a trip', () => {
  it.each([
    [{}, 'Direct 100', 'Direct 100'],
    [{ oneway: 'yes' }, 'Direct 100', 'Round 241'],
    [{ oneway: true }, 'Direct 100', 'Round 241'],
    [{ oneway: '-1' }, 'Round 241', 'Direct 100'],
    [{ junction: 'roundabout' }, 'Direct 100', 'Round 241'],
    [{ maxspeed: '72' }, 'Direct 50', 'Direct 50'],
    [{ maxspeed: '45 mph' }, 'Direct 50', 'Direct 50'],
    [{ maxspeed: 10 }, 'Round 241', 'Round 241'],
    [{ highway: 'primary' }, 'Direct 60', 'Direct 60'],
    [{ highway: 'footway' }, 'Round 241', 'Round 241'],
  ])('on a street tagged %j goes %s there and %s back', (tags, there, back) => {
    const city = cityOf({ streets: triangle(tags) });
    expect([wayOf(route(city, WEST, EAST)), wayOf(route(city, EAST, WEST))]).toEqual([there, back]);
  });

  it('never turns round in a one-way street', () => {
    const city = cityOf({ streets: triangle({ oneway: 'yes' }) });
    const trip = reroute(city, route(city, WEST, EAST), { nowMs: 10_000, to: WEST, startMs: 0, percent: 100 });
    expect(trip).toMatchObject([{ x: 100 }, EAST, NORTH, WEST]);
  });

  it('never enters a street that has no way out', () => {
    const trap = street({ oneway: 'yes' }, EAST, { x: 1500, y: 0 });
    expect(cityOf({ streets: triangle({}, trap) }).graph.nodes).toHaveLength(3);
  });

  it('without a map is the straight line times the detour factor', () => {
    expect(endMs(route(cityOf({ travel: { detour: 1.5, kph: 36 } }), WEST, EAST))).toBe(150_000);
  });
});

describe('a street file', () => {
  const load = (text) => {
    const folder = scratch({ 'map.geojson': text, 'day.json': JSON.stringify(field([], { streets: 'map.geojson' })) });
    return loadScenario(join(folder, 'day.json'));
  };
  const abroad = {
    type: 'Feature',
    geometry: {
      type: 'MultiLineString',
      coordinates: [
        [
          [10, 50],
          [10, 51],
        ],
      ],
    },
  };
  const only = (feature) => JSON.stringify({ type: 'FeatureCollection', features: [feature] });

  it('is read from beside its scenario, byte order mark and all', async () => {
    const { scenario } = await load(`\uFEFF${JSON.stringify(triangle({ lanes: 2 }))}`);
    expect(scenario.streets).toEqual(triangle({}));
  });

  it.each([
    ['{"type": ', /map\.geojson: is not JSON/],
    [JSON.stringify(triangle({ oneway: 'maybe' })), /map\.geojson.*oneway.*use yes, no or -1/],
    [only(street({ highway: 'steps' }, WEST, EAST)), /no line on which a vehicle may drive/],
    [only(abroad), /check the order of lat and lon/],
  ])('is refused with the cause: %#', async (text, message) => {
    await expect(load(text)).rejects.toThrow(message);
  });
});
