import { type Forecast, shortfall } from '../protocol/forecast.ts';
import type { AgentView } from '../protocol/view.ts';

/** The exchanges over which demands fall from the aspiration to the floor, when the round has room for them. */
const CONCESSION_STEPS = 3;
/** From this exchange on, an agent accepts whatever meets its floors. */
const HOLD_OUT_EXCHANGES = 7;

/** How far an agent has conceded by this exchange: 0 at first, and 1 with an exchange still left to accept in. */
export function concessionAt({ exchange, maxExchanges }: AgentView): number {
  const steps = Math.min(CONCESSION_STEPS, maxExchanges - 2);
  return steps <= 0 ? 1 : Math.min(1, (exchange - 1) / steps);
}

/** Whether there is still time to wait for a better plan than one that is merely acceptable. */
export function canHoldOut({ exchange, maxExchanges }: AgentView): boolean {
  return exchange < Math.min(maxExchanges, HOLD_OUT_EXCHANGES);
}

/** Whether a plan that is proposed now could still be waited for. After that, only the table counts. */
export function canOutbid(view: AgentView): boolean {
  return canHoldOut({ ...view, exchange: view.exchange + 1 });
}

/**
 * How much a plan asks everyone to give up: 0 if it meets every aspiration, and 2 for each target at its floor. The
 * square makes one large concession weigh more than two small ones.
 */
export function sacrificeOf({ targets }: Forecast): number {
  const concessions = targets.map((target) => {
    const span = Math.abs(target.floor - target.aspiration);
    return span === 0 ? 0 : shortfall(target, 0) / span;
  });
  // Added up from the smallest, so that rounding does not depend on the agents' order.
  return concessions.sort((a, b) => a - b).reduce((total, conceded) => total + conceded + conceded * conceded, 0);
}
