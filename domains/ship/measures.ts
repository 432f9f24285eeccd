import type { Measure } from '../kit/measures.ts';

export const MEASURES: Measure[] = [
  { id: 'unmustered', label: 'People not at the muster station' },
  {
    id: 'exposure',
    label: 'Time that people spent in danger',
    unit: 'person-minutes',
    about: 'Ten people in fire, thick smoke or water for two minutes make 20.',
  },
  { id: 'flooded', label: 'Compartments flooded' },
  { id: 'peakWater', label: 'Most water aboard', unit: 'tonnes' },
  { id: 'ingress', label: 'Water let in by leaks', unit: 'tonnes' },
  {
    id: 'fireDamage',
    label: 'Fire damage',
    unit: 'compartment-minutes',
    about: 'One compartment fully ablaze for a minute makes 1.',
  },
  {
    id: 'smoke',
    label: 'Thick smoke',
    unit: 'compartment-minutes',
    about: 'One compartment in thick smoke for a minute makes 1.',
  },
  { id: 'teamRisk', label: 'Time that teams spent in danger', unit: 'minutes' },
  {
    id: 'blackout',
    label: 'Time without power',
    unit: 'circuit-minutes',
    about: 'One circuit switched off for a minute makes 1.',
  },
  { id: 'unchecked', label: 'Doubtful reports left unchecked' },
  { id: 'tasksDone', label: 'Tasks done' },
  { id: 'loss', label: 'Overall loss', unit: 'points', about: 'A weighted sum of the harms. Lower is better.' },
];
