import { WorkflowExecutionAlreadyStartedError, WorkflowNotFoundError } from '@temporalio/client';
import { hashOf } from '../protocol/canonical.ts';
import { describeOpening } from '../protocol/record/opening.ts';
import { startIncident as initialState } from '../protocol/reducers/incident/state.ts';
import type { StoredIncident } from '../store/incidents.ts';
import type { incident as incidentFunction } from '../workflows/incident.ts';
import { WORKFLOW_TASK_TIMEOUT_MS } from '../workflows/messages.ts';
import { requireIncident } from './archive.ts';
import { incidentWorkflow, incidentWorkflowId, type Muster } from './muster.ts';
import { Refusal } from './refusal.ts';
import { seatRemoteAgents } from './remote-agents.ts';
import type { LoadedScenario } from './scenario/validate.ts';

interface StartRequest extends LoadedScenario {
  id: string;
  by: string;
  seed?: number | undefined;
  /** The kind of every agent for which the scenario names none. */
  agents?: string | undefined;
  paceMs?: number | undefined;
  keepOpen?: boolean | undefined;
  /** Whether another pace makes it another request. A command may resume an incident without repeating its pace. */
  samePace?: boolean;
}

/** Starts an incident, or finds the one that the same request started. */
export async function startIncident(muster: Muster, request: StartRequest): Promise<'started' | 'resumed'> {
  const { id, domain, scenario, by, seed = scenario.seed, agents = 'rules', paceMs = 0, keepOpen = false } = request;
  const { store } = muster;
  const kinds = domain.roster(scenario).map((role) => scenario.agents[role.id]?.kind ?? agents);
  const fingerprint = hashOf({ scenario, seed, keepOpen, kinds });
  const brief = {
    ...{ incidentId: id, bounds: scenario.limits, keepOpen, paceMs, audiences: domain.advisories?.audiences },
    ...(!muster.settings.evaluation.afterRounds && { unjudged: true }),
  };
  const create = async (): Promise<boolean> => {
    const remotes = await seatRemoteAgents(muster, request);
    const terms = { incidentId: id, domain, scenario, seed, agentKind: agents, remotes, by };
    return store.incidents.create({
      opening: describeOpening(terms, store.keys),
      name: scenario.name,
      fingerprint,
      brief,
    });
  };
  // One that is resumed keeps the remote agents that it opened with, whoever is registered now.
  const created = !(await store.incidents.find(id)) && (await create());

  const incident = await requireIncident(muster, id);
  if (incident.fingerprint !== fingerprint || (request.samePace && incident.brief.paceMs !== paceMs)) {
    const advice = 'Give it the same ones to resume it, or choose another id.';
    throw new Refusal(
      'conflict',
      `Incident "${id}" was started with another scenario, seed, agents or settings. ${advice}`,
    );
  }
  await ensureWorkflow(muster, incident);
  return created ? 'started' : 'resumed';
}

/** The record is opened before the workflow starts, so a kill may have come between the two. */
export async function ensureWorkflow(muster: Muster, { id, brief, tip }: StoredIncident): Promise<void> {
  if (tip.seq > 1) return;
  try {
    await muster.client.workflow.start<typeof incidentFunction>('incident', {
      args: [initialState(brief)],
      workflowId: incidentWorkflowId(muster, id),
      taskQueue: muster.taskQueue,
      workflowIdConflictPolicy: 'USE_EXISTING',
      workflowIdReusePolicy: 'REJECT_DUPLICATE',
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

/** Throws if the record is unfinished and nothing will finish it. */
export async function requireWorkflow(muster: Muster, id: string): Promise<void> {
  const status = await incidentWorkflow(muster, id)
    .describe()
    .then(({ status: { name } }) => name)
    .catch((error: unknown) => {
      if (error instanceof WorkflowNotFoundError) return 'NOT_FOUND';
      throw error;
    });
  if (status === 'RUNNING' || status === 'CONTINUED_AS_NEW' || (await requireIncident(muster, id)).tip.head.closed)
    return;
  const state = status.toLowerCase().replace('_', ' ');
  throw new Error(
    `Incident "${id}" cannot go on: Temporal reports its workflow as ${state}. Its record is still whole.`,
  );
}
