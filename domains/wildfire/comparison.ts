import type { Offer } from '../../protocol/domain.ts';
import { ceiling, countOverFloors, fixedRule } from '../kit/baselines.ts';
import { leastLoss } from './ceiling.ts';
import { contestedScenario } from './contested.ts';
import { DISRUPTIONS, generateScenario } from './generate.ts';
import type { Plan } from './schema.ts';
import { standingOrders } from './standing-orders.ts';
import type { WildfireView, WildfireWorld } from './state.ts';
import { outcomeOf } from './world.ts';

export const comparison: Offer<'comparison', { world: WildfireWorld; view: WildfireView; plan: Plan }> = {
  figures: [
    { id: 'loss', label: 'Loss', better: 'lower' },
    { id: 'unsheltered', label: 'People unsheltered', better: 'lower' },
    { id: 'exposure', label: 'Exposure (person-min)', better: 'lower' },
    { id: 'delay', label: 'Time to shelter (min)', better: 'lower' },
    { id: 'burned', label: 'Burned (ha)', better: 'lower' },
    { id: 'crewRisk', label: 'Crew risk (min)', better: 'lower' },
    { id: 'fuel', label: 'Fuel (l)', better: 'lower' },
    { id: 'finish', label: 'Last vehicle stops (min)', better: null },
  ],
  baselines: [
    fixedRule("A duty officer's standing orders, applied afresh to each piece of public news.", standingOrders),
    ceiling('Knows every observation, and searches at length for the least loss.', leastLoss),
  ],
  singleAgent: 'evacuation',
  floorsMissed: (world) => countOverFloors(outcomeOf(world), world.known.site.targets),
  families: { contested: contestedScenario },
  generate: (seed) => generateScenario(seed, DISRUPTIONS[seed % DISRUPTIONS.length]),
};
