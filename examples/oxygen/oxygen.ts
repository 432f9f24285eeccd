import { defineDomain, z } from 'muster';

const cylinders = z.int().min(0).max(1000);
const total = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);

export const oxygen = defineDomain({
  id: 'oxygen',
  version: '1',
  scenario: {
    supply: cylinders,
    wards: z.array(z.object({ id: z.string(), usual: cylinders, need: cylinders })).min(1),
  },
  evidence: z.object({ id: z.string(), kind: z.literal('supply-changed'), supply: cylinders }),
  plan: z.record(z.string(), cylinders),

  // The agents, and the world with its hidden truth.
  roster: ({ wards }) => wards.map(({ id }) => ({ id, name: id, objective: 'Enough oxygen for its patients.' })),
  open: ({ supply, wards }) => ({ supply, wards, sent: 0, met: 0 }),
  applyEvidence: (world, { supply }) => ({ result: 'bumped', world: { ...world, supply } }),
  commit: (world, plan) => ({
    ...world,
    sent: total(Object.values(plan)),
    met: world.wards.filter(({ id, need }) => (plan[id] ?? 0) >= need).length,
  }),
  outcome: ({ sent, met }) => ({ cylindersSent: sent, wardsWithEnough: met }),

  // Who knows what. Until a ward discloses its need, the others assume its usual one.
  publicView: ({ supply, wards }) => ({ supply, wards: wards.map(({ id, usual }) => ({ id, need: usual })) }),
  observations: ({ wards }) =>
    wards.map(({ id, need }) => ({
      id: `need-of-${id}`,
      owner: id,
      text: `${id} needs ${need} cylinders today.`,
      fact: { today: need },
    })),
  withObservations: ({ supply, wards }, known) => ({
    supply,
    wards: wards.map(({ id, need }) => ({ id, need: known.find(({ owner }) => owner === id)?.fact.today ?? need })),
  }),
  agenda: ({ wards }) => ({ voters: wards.map(({ id }) => ({ id, weight: 1 })), rule: 'unanimous', maxExchanges: 8 }),

  // What a plan may choose. Muster searches these. Plans that mean the same must be the same, since agents sign a hash.
  choices: ({ supply, wards }) => wards.map(({ id }) => ({ id, min: 0, max: supply })),
  normalise: ({ wards }, plan) => Object.fromEntries(wards.map(({ id }) => [id, plan[id] ?? 0])),
  hold: () => ({}),

  // The simulator. Every number that an agent or a person sees comes from here.
  forecast({ supply, wards }, plan) {
    const sent = total(Object.values(plan));
    return {
      violations: sent > supply ? [{ code: 'over-supply', message: `it sends ${sent} of ${supply}` }] : [],
      metrics: { spare: supply - sent },
      targets: wards.map(({ id, need }) => ({
        id: `oxygen-for-${id}`,
        label: `oxygen for ${id}`,
        agent: id,
        better: 'higher',
        value: plan[id] ?? 0,
        aspiration: need + 4,
        floor: need,
        hard: true,
        unit: 'cylinders',
      })),
    };
  },

  describeEvidence: ({ supply }) => `The supply is now ${supply} cylinders.`,
});
