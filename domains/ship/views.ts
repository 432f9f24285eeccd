import type { Observation } from '../../protocol/domain.ts';
import { believing, type Conditions, conditionsOf } from './conditions.ts';
import { layoutOf, roomOf } from './layout.ts';
import type { Fact, Footage } from './schema.ts';
import { at, hazardKey, type ShipView, type ShipWorld } from './state.ts';
import { describeFact } from './wording.ts';

export function publicViewOf({ events, doubts, tasks, site, aboard, outOfService, alerts = [] }: ShipWorld): ShipView {
  const believed = believing(layoutOf(site), aboard, doubts);
  return { events, doubts, tasks, alerts, site, aboard: believed, outOfService, facts: [] };
}

/** The ship as it really is, with the luck of the realised run. */
export function truthOf(world: ShipWorld): Conditions {
  const { events, tasks, site, aboard, outOfService, observations, realisedSeed } = world;
  const facts = observations.map(({ fact }) => fact);
  return conditionsOf({ events, doubts: [], tasks, site, aboard, outOfService, facts }, realisedSeed);
}

/** Those of the scenario and of evidence, and then what the cameras show of each doubt. */
export function observationsOf({ observations, doubts, site, struck }: ShipWorld): Observation<Fact>[] {
  const footage = doubts
    .filter(({ compartment }) => at(site.compartments, roomOf(layoutOf(site), compartment)).camera)
    .map(({ hazard, compartment, reportId }) => {
      const fact: Footage = {
        kind: 'footage',
        hazard,
        compartment,
        found: struck.includes(hazardKey(hazard, compartment)),
      };
      return {
        id: `camera:${reportId}:${fact.found ? 'seen' : 'clear'}`,
        owner: 'verification',
        text: describeFact(fact),
        fact,
      };
    });
  return [...observations, ...footage];
}
