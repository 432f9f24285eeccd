import type { Offer } from '../../protocol/domain.ts';
import { outcomeOf } from './outcome.ts';
import { fatesOf } from './picture.ts';
import { assign } from './planning.ts';
import type { Plan } from './schema.ts';
import type { FleetScore } from './scoreboard.ts';
import type { DispatchWorld } from './state.ts';
import type { DispatchView } from './view.ts';

export const comparison: Offer<'comparison', { world: DispatchWorld; view: DispatchView; plan: Plan }> = {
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
  scoreboard: {
    baseline: 'single-dispatcher',
    score: (world): FleetScore => ({ outcome: outcomeOf(world), calls: fatesOf(world) }),
  },
};
