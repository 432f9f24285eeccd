import { simulatorNamedBy } from '../../domains/external/domain.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { hashOf } from '../../protocol/canonical.ts';
import type { Domain } from '../../protocol/domain.ts';
import { forkSetupOf } from '../../protocol/fork/setup.ts';
import type { DataOf } from '../../protocol/record/entry.ts';
import { describeOpening } from '../../protocol/record/opening.ts';
import type { IncidentSetup } from '../../protocol/reducers/incident/state.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { tryOutJob } from '../../simulator/try-out.ts';
import { withModelTime } from '../agents/model-time.ts';
import { seatRemoteAgents } from '../agents/remote-agents.ts';
import { requireIncident } from '../process/archive.ts';
import type { Muster } from '../process/muster.ts';
import { ensureWorkflow } from '../resuming/workflow.ts';
import type { LoadedScenario } from '../scenario/validate.ts';
import { requireSimulator } from '../simulators/registry.ts';

/** A slow domain is not waited for. What it returns is still checked as the incident runs. */
const TRY_OUT_MS = 5_000;

type Opening = DataOf<'incident.opened'>;

interface StartRequest extends LoadedScenario {
  id: string;
  by: string;
  seed?: number | undefined;
  /** The kind of every agent for which the scenario names none. */
  agents?: string | undefined;
  paceMs?: number | undefined;
  /** Gives it a clock, in simulated seconds a real second. */
  speed?: number | undefined;
  keepOpen?: boolean | undefined;
  forked?: Required<Pick<Opening, 'forkedFrom' | 'fork'>>;
  /** Is given the opening once that is stored, before the workflow starts. */
  onOpened?(opening: Opening): Promise<void>;
  /** Whether another pace or speed makes it another request. A command may resume an incident without repeating them. */
  samePace?: boolean;
}

/** Starts an incident, or finds the one that the same request started. */
export async function startIncident(muster: Muster, request: StartRequest): Promise<'started' | 'resumed'> {
  const { id, domain, scenario, by, seed = scenario.seed, agents = 'rules', paceMs = 0, keepOpen = false } = request;
  const { store } = muster;
  const { speed, forked } = request;
  const kinds = domain.roster(scenario).map((role) => scenario.agents[role.id]?.kind ?? agents);
  const fingerprint = hashOf({
    scenario,
    seed,
    keepOpen,
    kinds,
    from: forked?.forkedFrom,
    changes: forked?.fork?.changes,
  });
  const instructed = scenario.unanswered !== undefined;
  const timed = withModelTime(request, agents, muster.settings);
  const setup = {
    incidentId: id,
    bounds: timed.limits,
    keepOpen,
    paceMs,
    speed,
    instructed,
    // A fork drafts no advisory for anyone to approve, and its turns do not count among the judge's.
    ...(forked ? { fork: forkSetupOf(forked) } : hooksFor(muster, domain)),
  };
  const create = async (): Promise<boolean> => {
    if (await store.erasures.find(id))
      throw new Refusal('conflict', `The id "${id}" was that of an erased incident. Choose another.`);
    const remotes = await seatRemoteAgents(muster, request);
    const terms = {
      incidentId: id,
      domain,
      scenario: timed,
      seed,
      speed,
      agentKind: agents,
      remotes,
      seatsPeople: true,
      forked,
      by,
    };
    const opening = await readyOpening(muster, domain, describeOpening(terms, await store.keyrings.current()));
    const isNew = await store.incidents.create({ opening, name: scenario.name, fingerprint, setup });
    if (isNew) await request.onOpened?.(opening);
    return isNew;
  };
  // One that is resumed keeps the remote agents that it opened with, whoever is registered now.
  const created = !(await store.incidents.find(id)) && (await create());

  const incident = await requireIncident(muster, id);
  const isSamePace = incident.setup.paceMs === paceMs && incident.setup.speed === speed;
  if (incident.fingerprint !== fingerprint || (request.samePace && !isSamePace)) {
    const advice = 'Give it the same ones to resume it, or choose another id.';
    throw new Refusal(
      'conflict',
      `Incident "${id}" was started with another scenario, seed, agents, parent or settings. ${advice}`,
    );
  }
  await ensureWorkflow(muster, id);
  return created ? 'started' : 'resumed';
}

/** Gives the opening the version of its outside simulator, or tries out a domain of the user's own. */
async function readyOpening(muster: Muster, domain: Domain, opening: Opening): Promise<Opening> {
  const simulator = simulatorNamedBy(domain, opening.scenario);
  if (simulator !== undefined) return { ...opening, domainVersion: await requireSimulator(muster, simulator) };
  if (BUILT_IN_DOMAINS.includes(domain)) return opening;
  const problem = await muster.simulators
    .runAtOpening(tryOutJob, opening, AbortSignal.timeout(TRY_OUT_MS))
    .catch(() => null);
  if (problem) throw new Refusal('invalid', problem);
  return opening;
}

function hooksFor({ features, settings }: Muster, domain: Domain): Pick<IncidentSetup, 'afterRound' | 'afterCommit'> {
  const hooks = { afterRound: {} as Record<string, unknown>, afterCommit: {} as Record<string, unknown> };
  for (const feature of features) {
    const { afterRound, afterCommit } = feature.hooksFor?.(domain, settings) ?? {};
    if (afterRound) hooks.afterRound[feature.name] = afterRound;
    if (afterCommit) hooks.afterCommit[feature.name] = afterCommit;
  }
  return hooks;
}
