import type { Measure } from '../kit/measures.ts';

export const MEASURES: Measure[] = [
  { id: 'unsheltered', label: 'People left without shelter' },
  { id: 'sheltered', label: 'People in shelters' },
  {
    id: 'exposure',
    label: 'Time that people spent near the fire',
    unit: 'person-minutes',
    about: 'Ten people near it for two minutes make 20.',
  },
  { id: 'patientWait', label: 'Time until the last patients are picked up', unit: 'minutes' },
  { id: 'delay', label: 'Mean time to reach shelter', unit: 'minutes' },
  { id: 'burned', label: 'Area burned', unit: 'hectares' },
  { id: 'crewRisk', label: 'Time that crews spent near the fire', unit: 'minutes' },
  { id: 'shelterLoad', label: 'How full the fullest shelter gets', unit: '%' },
  { id: 'fuel', label: 'Fuel used', unit: 'litres' },
  { id: 'finish', label: 'Time until the last vehicle stops', unit: 'minutes' },
  { id: 'loss', label: 'Overall loss', unit: 'points', about: 'A weighted sum of the harms. Lower is better.' },
];
