import { table } from '../../domains/table/domain.ts';

/** Two parties who need more than one exchange to agree. */
export const CLINIC = {
  domain: 'table',
  name: 'Clinic',
  issues: [
    { id: 'site', options: ['north', 'south'] },
    { id: 'hours', options: ['day', 'night', 'both'] },
  ],
  parties: [
    { id: 'health', threshold: 60, scores: { site: [40, 10], hours: [20, 10, 60] } },
    { id: 'budget', threshold: 45, scores: { site: [20, 50], hours: [50, 40, 25] } },
  ],
};

/** No deal passes. */
export const DEADLOCK = { ...CLINIC, parties: CLINIC.parties.map((party) => ({ ...party, threshold: 95 })) };

export function loaded(raw, domain = table) {
  return { domain, scenario: domain.scenarioSchema.parse(raw) };
}

/** Evidence for either scenario. Each threshold bumps once, and thresholds up to 45 keep CLINIC solvable. */
export const budgetNeeds = (id, threshold) => ({ id, kind: 'threshold-changed', party: 'budget', threshold });
