import { createActivities } from '../activities/index.ts';
import type { Agent } from '../agents/agent.ts';
import { rulesAgent } from '../agents/rules/agent.ts';
import { type RunningWorker, startWorker } from '../temporal/worker.ts';
import { claudeFor } from './claude.ts';
import { openJudging } from './evaluation/grader.ts';
import type { Muster } from './muster.ts';
import { remoteFor } from './remote-agents.ts';
import { watchOver } from './resuming/watch-over.ts';

interface WorkOptions {
  /** Adds kinds of agent, or replaces them. */
  agents?: Record<string, Agent>;
  /** A command that runs one incident resumes no other. */
  only?: string | undefined;
}

/** Starts a worker for the incidents of this store that this process can do. */
export async function work(muster: Muster, { agents = {}, only }: WorkOptions = {}): Promise<RunningWorker> {
  const { store, simulators } = muster;
  simulators.warm();
  const claude = await claudeFor(muster.settings);
  const activities = createActivities({
    store,
    simulators,
    judging: await openJudging(muster, muster.telemetry),
    agents: { rules: rulesAgent, claude, remote: remoteFor(muster), ...agents },
  });
  const worker = await startWorker({ ...muster, activities });
  const stopWatching = await watchOver(muster, only).catch(async (error: unknown) => {
    await worker.stop();
    throw error;
  });
  return { done: worker.done, stop: () => stopWatching().finally(() => worker.stop()) };
}
