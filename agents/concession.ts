import type { AgentView } from '../protocol/view.ts';

/** The exchanges over which demands fall from the aspiration to the floor, when the round has room for them. */
const CONCESSION_STEPS = 3;

/** How far an agent has conceded by this exchange: 0 at first, and 1 with an exchange still left to accept in. */
export function concessionAt({ exchange, maxExchanges }: AgentView): number {
  const steps = Math.min(CONCESSION_STEPS, maxExchanges - 2);
  return steps <= 0 ? 1 : Math.min(1, (exchange - 1) / steps);
}
