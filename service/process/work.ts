import { setMaxListeners } from 'node:events';
import { createActivities } from '../../activities/index.ts';
import type { Agent } from '../../agents/agent.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { reportFault } from '../../otel/faults.ts';
import type { Memory } from '../../protocol/recall.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import { StoreUnavailable } from '../../store/outage.ts';
import type { TurnKey } from '../../store/steps.ts';
import { type RunningWorker, startWorker } from '../../temporal/worker.ts';
import { modelAgentsFor } from '../agents/models.ts';
import { remoteFor } from '../agents/remote-agents.ts';
import { shareOf } from '../resuming/home.ts';
import { watchOver } from '../resuming/watch-over.ts';
import type { Muster } from './muster.ts';

interface WorkOptions {
  /** Adds kinds of agent, or replaces them. */
  agents?: Record<string, Agent>;
  /** A command that runs one incident resumes no other. */
  only?: string | undefined;
}

/** Starts a worker for the incidents of this store that this process can do. */
export async function work(muster: Muster, { agents = {}, only }: WorkOptions = {}): Promise<RunningWorker> {
  const { store, simulators, features } = muster;
  simulators.warm();
  const models = await modelAgentsFor(muster.settings);
  const ofFeatures = await Promise.all(features.map((feature) => feature.activities?.(muster, muster.telemetry)));
  const activities = createActivities(
    {
      store,
      simulators,
      agents: { rules: rulesAgent, ...models, remote: remoteFor(muster), ...agents },
      recall: (setting, turn) => recall(muster, setting, turn),
    },
    Object.assign({}, ...ofFeatures),
  );
  const isFork = (id: string): Promise<boolean> =>
    muster.simulators.setting(id).then(
      ({ opening }) => opening.fork !== undefined,
      () => false,
    );
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const terms = { telemetry: muster.telemetry, share: () => shareOf(muster, only), stop: stopping.signal };
  const chores = await Promise.all(features.map((feature) => feature.work?.(muster, terms)));
  const worker = await startWorker({ ...muster, activities, isFork });
  const stopWatching = await watchOver(muster, only).catch(async (error: unknown) => {
    await worker.stop();
    throw error;
  });
  const working = Promise.all(chores.map((chore) => chore?.().catch(reportFault)));
  return {
    done: worker.done,
    async stop() {
      stopping.abort();
      await Promise.all([working, stopWatching().finally(() => worker.stop())]);
    },
  };
}

/** A feature that fails here adds nothing, since its fault is not the agent's. */
async function recall(muster: Muster, setting: Setting, turn: TurnKey): Promise<Memory[]> {
  const recalled = muster.features.map((feature) =>
    feature.recall?.(muster, setting, turn).catch((error: unknown) => {
      if (error instanceof StoreUnavailable) throw error;
      reportFault(error, { key: `recall/${feature.name}` });
      return [];
    }),
  );
  return (await Promise.all(recalled)).flatMap((memories) => memories ?? []);
}
