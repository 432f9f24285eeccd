import { type Forecast, shortfall } from '../protocol/forecast.ts';
import type { AgentView } from '../protocol/view.ts';

/** The exchanges over which demands fall from the aspiration to the floor, when the round has room for them. */
const CONCESSION_STEPS = 3;

/** How far an agent has conceded by this exchange: 0 at first, and 1 with an exchange still left to accept in. */
export function concessionAt({ exchange, maxExchanges }: AgentView): number {
  const steps = Math.min(CONCESSION_STEPS, maxExchanges - 2);
  return steps <= 0 ? 1 : Math.min(1, (exchange - 1) / steps);
}

/** Whether there is still time to wait for a better plan than one that is merely acceptable. */
export function canHoldOut({ exchange, maxExchanges }: AgentView): boolean {
  return exchange < Math.min(maxExchanges, CONCESSION_STEPS + 3);
}

/**
 * How much a plan asks everyone to give up: 0 if it meets every aspiration, and 2 for each target at its floor. The
 * square makes one large concession weigh more than two small ones.
 */
export function sacrificeOf({ targets }: Forecast): number {
  return targets.reduce((total, target) => {
    const span = Math.abs(target.floor - target.aspiration);
    const conceded = span === 0 ? 0 : shortfall(target, 0) / span;
    return total + conceded + conceded * conceded;
  }, 0);
}
