import type { Target } from '../../protocol/forecast.ts';
import type { Site } from './scenario.ts';
import { AGENTS, MEDICAL } from './schema.ts';
import type { Field, WildfireView } from './state.ts';

export type AgentId = (typeof AGENTS)[number] | typeof MEDICAL;

export function agentsOf({ targets }: Pick<Site, 'targets'>): AgentId[] {
  return targets.patientWait ? [...AGENTS, MEDICAL] : [...AGENTS];
}

/** A view that knows of no patients sees no wait, so only a disclosure makes the others plan for them. */
export function medicalTarget({ site, facts }: WildfireView, { pickups }: Field): Target | null {
  const goal = site.targets.patientWait;
  if (!goal) return null;
  const firstPickup = (community: string): number =>
    Math.min(site.minutes, ...pickups.filter(({ place }) => place === community).map(({ minute }) => minute));
  const value = Math.max(0, ...facts.map((fact) => (fact.kind === 'patients' ? firstPickup(fact.community) : 0)));
  const label = 'the minute at which the last patients are picked up';
  return { id: 'patientWait', label, agent: MEDICAL, better: 'lower', value, ...goal, hard: true };
}
