import type { Measure } from '../kit/measures.ts';
import type { TableScenario } from './schema.ts';

export function measuresOf({ parties }: TableScenario): Measure[] {
  return [
    { id: 'passes', label: 'The deal passes' },
    { id: 'supporters', label: 'Parties whose threshold it meets' },
    {
      id: 'nashShare',
      label: 'Fairness, from 0 to 1',
      about: "The product of the parties' gains, as a share of the best possible product.",
    },
    { id: 'totalScore', label: "The parties' scores together", unit: 'points' },
    { id: 'thresholdsMet', label: 'Parties whose threshold it is known to meet' },
    { id: 'thresholdsUnknown', label: 'Parties whose threshold is not known' },
    ...parties.map(({ id, name = id }) => ({ id: `score:${id}`, label: `Score for ${name}`, unit: 'points' })),
  ];
}
