import type { Store } from '../../store/store.ts';

/** The home of incidents that a bench drives by hand. */
export const ELSEWHERE = 'elsewhere/bench';

/** Shows a worker there, so that no real one takes those incidents over. */
export async function serveElsewhere({ workers }: Store): Promise<Disposable> {
  const showLife = (): Promise<void> =>
    workers.showLife('bench', { home: ELSEWHERE, abilities: { domains: {}, agentKinds: [] } });
  await showLife();
  const timer = setInterval(showLife, 2_000);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
