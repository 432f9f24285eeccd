import type { Comparison } from '../../protocol/comparison.ts';
import { assign } from './planning.ts';
import type { Plan } from './schema.ts';
import type { DispatchWorld } from './state.ts';
import type { DispatchView } from './view.ts';

export const comparison: Comparison<{ world: DispatchWorld; view: DispatchView; plan: Plan }> = {
  figures: [
    { id: 'meanWaitSeconds', label: 'Mean wait, unserved included (s)', better: 'lower' },
    { id: 'meanResponseSeconds', label: 'Mean response (s)', better: 'lower' },
    { id: 'calls', label: 'Real calls', better: null },
    { id: 'closedUnserved', label: 'Real calls unserved', better: 'lower' },
    { id: 'hacks', label: 'Hacks', better: null },
    { id: 'hacksDetected', label: 'Hacks detected', better: 'higher' },
    { id: 'meanDetectionSeconds', label: 'Time to detection (s)', better: 'lower' },
    { id: 'honestPenalised', label: 'Honest units penalised', better: 'lower' },
    { id: 'sensorChecks', label: 'Fixed-sensor checks', better: 'lower' },
  ],
  baselines: [
    {
      id: 'single-dispatcher',
      label: 'Single dispatcher',
      description: 'Hears the same bids and assigns units by the same method, but believes every report.',
      prepare: (world) => ({ ...world, city: { ...world.city, credulous: true } }),
      hears: () => true,
      plan: (view) => assign(view),
    },
  ],
};
