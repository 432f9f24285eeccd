import { dispatch } from '../../../domains/dispatch/domain.ts';
import { unproject } from '../../../domains/kit/geometry.ts';
import { dataOf, run } from '../incidents.ts';

const KINDS = { A: 'ambulance', E: 'engine', P: 'police' };

/** Metres east and north of A1. */
export const at = (x, y) => unproject({ lat: 0, lon: 0 }, { x, y });

/** No unit can see another. */
const APART = {
  ...{ A1: [0, 0], A2: [3000, 0], A3: [6000, 0] },
  ...{ E1: [0, 3000], E2: [3000, 3000], P1: [0, -3000], P2: [3000, -3000] },
};

/** Open ground without cameras, where each unit stands at its base and drives 10 m a second. `moved` adds units too. */
export const field = (script, { moved = {}, ...more } = {}) => ({
  domain: 'dispatch',
  name: 'Field',
  travel: { detour: 1, kph: 36 },
  districtMetres: 0,
  cameraPercent: 0,
  units: Object.entries({ ...APART, ...moved }).map(([id, [x, y]]) => ({ id, kind: KINDS[id[0]], base: at(x, y) })),
  script,
  ...more,
});

export const call = (id, atSeconds, [x, y], more = {}) => ({
  atSeconds,
  evidence: { id, kind: 'call', at: at(x, y), severity: 'urgent', needs: ['ambulance'], sceneSeconds: 300, ...more },
});

export const attack = (kind, unit, more = {}) => ({
  atSeconds: 0,
  evidence: { id: `${kind}-${unit}`, kind, unit, ...more },
});

export const play = (script, changes, options) =>
  run(dispatch, dispatch.scenarioSchema.parse(field(script, changes)), options);

export const evidenceIn = (incident, kind) =>
  incident.entries
    .filter(({ type, data }) => ['state.bumped', 'evidence.noted'].includes(type) && data.evidence.kind === kind)
    .map(({ data }) => data.evidence);

export const lossesIn = (incident) =>
  evidenceIn(incident, 'trust-lost').map(({ unit, claim, proof }) => `${unit} ${claim} ${proof}`);

/** The plans that ordered something, in words. */
export const ordersIn = (incident) =>
  dataOf(incident, 'plan.committed').flatMap(({ plan, summary }) => (plan.orders.length > 0 ? [summary] : []));

export const trustIn = (incident) =>
  Object.fromEntries(incident.situation.world.units.map(({ id, trust }) => [id, trust]));
