import { Context } from '@temporalio/activity';

/** A step beats often, since that is how soon it hears of a bump. */
export const STEP_HEARTBEAT_MS = 100;
export const HEARTBEAT_MS = 500;

/**
 * A heartbeat is how Temporal learns that a worker died, and the only way that an activity learns of cancellation.
 * Work that ends within one interval sends none.
 */
export async function withHeartbeat<Result>(intervalMs: number, work: () => Promise<Result>): Promise<Result> {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(), intervalMs);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
