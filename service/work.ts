import { createActivities } from '../activities/index.ts';
import type { Agent } from '../agents/agent.ts';
import { rulesAgent } from '../agents/rules/agent.ts';
import { type RunningWorker, startWorker } from '../temporal/worker.ts';
import { claudeFor } from './claude.ts';
import { openJudging } from './evaluation/grader.ts';
import type { Muster } from './muster.ts';
import { remoteFor } from './remote-agents.ts';

/** Starts a worker for every incident of this store. `agents` adds kinds of agent, or replaces them. */
export async function work(muster: Muster, agents: Record<string, Agent> = {}): Promise<RunningWorker> {
  const claude = await claudeFor(muster.settings);
  const activities = createActivities({
    store: muster.store,
    judging: await openJudging(muster, muster.telemetry),
    agents: { rules: rulesAgent, claude, remote: remoteFor(muster), ...agents },
  });
  return startWorker({ ...muster, activities });
}
