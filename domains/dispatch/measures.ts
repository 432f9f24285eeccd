import type { Measure } from '../kit/measures.ts';
import type { DispatchScenario } from './scenario.ts';

const WEIGHTED = { unit: 'seconds', about: 'Summed over the calls, with a graver call counting for more.' };

const MEASURES: Measure[] = [
  { id: 'closedUnserved', label: 'Real calls left unserved' },
  { id: 'served', label: 'Real calls served' },
  { id: 'calls', label: 'Real calls in all' },
  { id: 'falseCalls', label: 'False calls' },
  {
    id: 'meanWaitSeconds',
    label: 'Mean wait',
    unit: 'seconds',
    about: 'A need that no unit reached counts as waiting to the end.',
  },
  { id: 'meanResponseSeconds', label: 'Mean response, where a unit came', unit: 'seconds' },
  { id: 'hacks', label: 'Hacks on the fleet' },
  { id: 'hacksDetected', label: 'Hacks caught' },
  { id: 'meanDetectionSeconds', label: 'Mean time to catch a hack', unit: 'seconds' },
  { id: 'honestPenalised', label: 'Honest units that lost trust' },
  { id: 'unitsRemoved', label: 'Units removed from duty' },
  { id: 'disputes', label: 'Disputes between units' },
  { id: 'sensorChecks', label: 'Claims checked by a fixed sensor' },
  { id: 'unitsSent', label: 'Units sent' },
  { id: 'diversions', label: 'Units turned from one call to another' },
  { id: 'patient-wait', label: 'Weighted wait for an ambulance', ...WEIGHTED },
  { id: 'fire-wait', label: 'Weighted wait for an engine', ...WEIGHTED },
  { id: 'scene-wait', label: 'Weighted wait for police', ...WEIGHTED },
];

export function measuresOf({ units }: DispatchScenario): Measure[] {
  const districts = units.map(({ id }) => ({
    id: `district:${id}`,
    label: `Distance of ${id} from its base`,
    unit: 'metres',
  }));
  return [...MEASURES, ...districts];
}
