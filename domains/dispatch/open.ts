import { project } from '../kit/geometry.ts';
import { drawDemand } from './calls.ts';
import { waysOf } from './geojson.ts';
import { postOf } from './jobs.ts';
import { RULES } from './limits.ts';
import { type DispatchScenario, originOf } from './scenario.ts';
import type { City, DispatchWorld, Unit } from './state.ts';
import { buildGraph } from './streets.ts';

function cityOf(scenario: DispatchScenario, seed: number): City {
  const { travel, streets, districtMetres, cameraPercent } = scenario;
  const origin = originOf(scenario);
  const ways = streets ? waysOf(streets) : [];
  const topKph = ways.reduce((top, { kph }) => Math.max(top, kph ?? 0), travel.kph);
  return {
    ...travel,
    ...{ seed, origin, districtMetres, cameraPercent, credulous: false },
    graph: streets ? buildGraph(ways, origin, travel.kph) : null,
    hospitals: scenario.hospitals.map((place) => project(origin, place)),
    topSpeed: Math.ceil((topKph * 100) / RULES.trafficPercent[0] / 3.6) + 1,
  };
}

export function openWorld(scenario: DispatchScenario, seed: number): DispatchWorld {
  const city = cityOf(scenario, seed);
  const units = scenario.units.map(({ id, kind, base: place }): Unit => {
    const base = project(city.origin, place);
    return {
      ...{ id, kind, base, trust: RULES.fullTrust, job: null, asksToSpeak: false },
      ...{ lastClaim: null, lastFix: null, roundsUnaudited: 0, losses: [] },
      trip: [{ ...postOf(city, { id, base }, 'start'), ms: 0, via: '' }],
    };
  });
  return {
    ...{ city, units, seconds: 0, hearing: null, wake: null, retrySeconds: null },
    ...{ calls: [], past: [], callers: [], reported: [], disputes: [], checks: [], reports: [], findings: [] },
    ...{ attacks: [], compromised: [], hacks: [] },
    counts: { ids: 0, calls: 0, checks: 0, disputes: 0, diversions: 0 },
    demand: drawDemand(city, units, scenario.demand),
  };
}
