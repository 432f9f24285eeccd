import type { Domain } from '../../protocol/domain.ts';
import { openSituation, situationAfter } from '../../protocol/record/situation.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';

const WORLDS = 4;

/** One run of a domain with rule agents. All of it is frozen, so that a method that changes its argument throws. */
export interface Specimen {
  domain: Domain;
  scenario: Scenario;
  incident: InProcessIncident;
  /** The first world, the last, and some between. */
  worlds: unknown[];
  /** The plans that were proposed. */
  plans: unknown[];
}

export function frozen<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value)) {
    for (const inner of Object.values(Object.freeze(value))) frozen(inner);
  }
  return value;
}

export async function takeSpecimen(domain: Domain, given: Scenario): Promise<Specimen> {
  const scenario = frozen(structuredClone(given));
  const incident = await new InProcessIncident({ domain, scenario }).run();
  let situation = openSituation(domain, incident.situation.setting.opening);
  const all = new Set([situation.world]);
  for (const entry of incident.entries.slice(1)) {
    situation = situationAfter(situation, entry);
    all.add(situation.world);
  }
  const stride = Math.ceil(all.size / WORLDS);
  const worlds = [...all].filter((_world, index) => index % stride === 0 || index === all.size - 1);
  const plans = incident.entries.flatMap(({ type, data }) =>
    type === 'message' && data.envelope.plan ? [data.envelope.plan] : [],
  );
  return { domain, scenario, incident, worlds: frozen(worlds), plans: frozen(plans) };
}
