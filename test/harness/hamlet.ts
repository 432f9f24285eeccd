const LOOSE = { aspiration: 100_000, floor: 100_000 };
const TARGETS = ['exposure', 'delay', 'burned', 'crewRisk', 'fuel', 'shelterLoad', 'finish'];

/** A wildfire with one village, one bus and one road, so that a round takes no time. 7919 is evacuation's secret. */
export const HAMLET = {
  domain: 'wildfire',
  name: 'Hamlet',
  minutes: 30,
  map: ',.......\n........',
  wind: { from: 'west', kph: 10 },
  ignitions: [{ x: 0, y: 0 }],
  communities: [{ id: 'hamlet', name: 'Hamlet', at: { x: 4, y: 1 }, people: 10 }],
  shelters: [{ id: 'hall', name: 'Town hall', at: { x: 7, y: 1 }, places: 9000 }],
  roads: [{ id: 'lane', from: 'hall', to: 'hamlet', minutes: 5 }],
  vehicles: [{ id: 'bus', at: 'hall', seats: 20, fuelLitres: 50 }],
  observations: [{ id: 'canary', agent: 'evacuation', fact: { kind: 'shelter-limit', shelter: 'hall', places: 7919 } }],
  targets: {
    ...Object.fromEntries(TARGETS.map((id) => [id, LOOSE])),
    unsheltered: { aspiration: 0, floor: 0 },
  },
};

export const gust = (kph) => ({ id: `gust-${kph}`, kind: 'wind-shift', wind: { from: 'west', kph } });
