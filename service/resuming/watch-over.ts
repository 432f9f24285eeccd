import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../../otel/log.ts';
import { mendNamespace } from '../../temporal/client.ts';
import { enforceRetention, sweepAfterErasures } from '../incidents/erase.ts';
import type { Muster } from '../process/muster.ts';
import { ownHome } from './home.ts';
import { Keeper } from './keeper.ts';
import { withOwnSignal } from './own-signal.ts';

const LIFE_MS = 3_000;
const SWEEP_MS = 2_000;
/** A sweep of many incidents rests for a multiple of its own length, up to this. */
const LONGEST_SWEEP_PAUSE_MS = 6_000;
const SWEEP_PAUSE_FACTOR = 10;
const FOLLOW_MS = 5_000;
const ERASE_MS = 5_000;
/** Erasing writes the whole database anew, so it is given only a small share of the time. */
const ERASE_PAUSE_FACTOR = 50;
const CALL_MS = 5_000;
const SWEEP_DEADLINE_MS = 120_000;

/** What a worker does beside its tasks: it shows that it is alive, resumes incidents, runs the followers, and erases by age. */
export async function watchOver(muster: Muster, only: string | undefined): Promise<() => Promise<void>> {
  const { store, client, cluster, abilities, settings } = muster;
  const id = randomUUID();
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const keeper = new Keeper(muster, only);
  const showLife = (): Promise<void> => store.workers.showLife(id, { home: ownHome(muster), abilities, only });

  async function repeat(
    what: string,
    deadlineMs: number,
    pauseAfter: (tookMs: number) => number,
    work: () => Promise<void>,
  ): Promise<void> {
    for (let tookMs = 0, problem = ''; await sleep(pauseAfter(tookMs), true, { signal }).catch(() => false); ) {
      const since = performance.now();
      const tried = withOwnSignal(client, signal, () => client.withDeadline(Date.now() + deadlineMs, work));
      const now = await tried.then(() => '', String);
      if (now && now !== problem && !signal.aborted)
        log.warn({ problem: now }, `${what} failed, and will be tried again.`);
      [tookMs, problem] = [now ? 0 : performance.now() - since, now];
    }
  }

  await showLife();
  const showing = repeat(
    'A sign of life',
    CALL_MS,
    () => LIFE_MS,
    async () => {
      await (cluster.embedded
        ? mendNamespace(client, cluster, settings.historyDays)
        : client.workflowService.getSystemInfo({}));
      await showLife();
    },
  );
  const sweepPause = (tookMs: number): number =>
    Math.min(SWEEP_MS + SWEEP_PAUSE_FACTOR * tookMs, LONGEST_SWEEP_PAUSE_MS);
  const sweeping = repeat('The search for stalled incidents', SWEEP_DEADLINE_MS, sweepPause, () =>
    keeper.sweep(signal),
  );
  const asking = repeat('Asking simulators for their versions', SWEEP_DEADLINE_MS, sweepPause, () =>
    keeper.takeUpNewSimulators(),
  );
  const following = repeat(
    'Following the records',
    SWEEP_DEADLINE_MS,
    () => FOLLOW_MS,
    async () => {
      for (const { follower } of muster.features) {
        if (follower && !signal.aborted) await store.cursors.catchUp(follower, only);
      }
    },
  );
  const erasing = repeat(
    'Erasing what is due',
    SWEEP_DEADLINE_MS,
    (tookMs) => ERASE_MS + ERASE_PAUSE_FACTOR * tookMs,
    async () => {
      if (only !== undefined) return;
      await sweepAfterErasures(muster);
      await enforceRetention(muster);
    },
  );
  return async () => {
    stopping.abort();
    await Promise.all([showing, sweeping, asking, following, erasing]);
    await store.workers.leave(id).catch(() => {});
  };
}
