import { isModelKind } from '../../models/settings.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { looksAfter, type WorkerRow } from '../../store/workers.ts';
import type { Archive, Share } from '../process/archive.ts';
import type { Muster } from '../process/muster.ts';
import { editionOf } from '../simulators/watch.ts';
import { canDo, type Needs } from './abilities.ts';

// An incident's home is the cluster and the task queue on which its workflow runs.

const MODEL_VARIABLES = { claude: 'ANTHROPIC_API_KEY', openai: 'OPENAI_BASE_URL' };

export function ownHome({ cluster, taskQueue }: Muster): string {
  return `${cluster.name}/${taskQueue}`;
}

/** Null if the home is in another cluster. */
export function taskQueueAt({ cluster }: Muster, home: string): string | null {
  const cut = home.lastIndexOf('/');
  return home.slice(0, cut) === cluster.name ? home.slice(cut + 1) : null;
}

/** Whether this process, or a live worker, serves it. */
export async function isServed(muster: Muster, { id, home }: { id: string; home: string | null }): Promise<boolean> {
  if (home === null) return false;
  return home === ownHome(muster) || isServedBy(await muster.store.workers.trusted(), { id, home });
}

export function isServedBy(workers: WorkerRow[], { id, home }: { id: string; home: string | null }): boolean {
  return workers.some((worker) => worker.home === home && looksAfter(worker, id));
}

export async function shareOf(muster: Muster, only: string | undefined): Promise<Share> {
  const others = only === undefined ? await muster.store.workers.trusted() : [];
  const elsewhere = others.filter(({ home }) => home !== ownHome(muster));
  return {
    only,
    domains: Object.keys(muster.abilities.domains),
    otherHomes: elsewhere.flatMap((worker) => (worker.only ? [] : worker.home)),
    otherIncidents: elsewhere.flatMap((worker) => worker.only ?? []),
  };
}

/**
 * Where an incident should go on. Of the live workers that can do it: the one where it was, or else this process's, or
 * else any. Without one, it waits on this process's task queue, if a worker like this process could do it.
 */
export async function chooseHome(
  muster: Muster,
  incident: Needs & { id: string; home: string | null },
): Promise<WorkerRow | undefined> {
  const own = { home: ownHome(muster), abilities: muster.abilities };
  const isAble = ({ home, abilities }: WorkerRow): boolean =>
    taskQueueAt(muster, home) !== null && canDo(abilities, incident);
  const live = (await muster.store.workers.trusted()).filter(
    (worker) => isAble(worker) && looksAfter(worker, incident.id),
  );
  const at = (wanted: string | null): WorkerRow | undefined => live.find(({ home }) => home === wanted);
  return at(incident.home) ?? at(own.home) ?? live[0] ?? [own].find(isAble);
}

/** Why an incident with work to do is not getting on with it, or null. */
export async function waitingReason(
  archive: Archive,
  incident: StoredIncident,
  workers: WorkerRow[],
): Promise<string | null> {
  const { id, home, tip, restedSeq, domain, agentKinds } = incident;
  const hasWorker = workers.some((worker) => worker.home === home || canDo(worker.abilities, incident));
  const edition = tip.head.closed ? undefined : await editionOf(archive, incident);
  const outage = edition && (await archive.store.simulators.named(edition.name))?.problem;
  if (hasWorker && !outage) return null;
  const { closed, paused, openEscalations } = tip.head;
  const isAtRest = closed || paused || openEscalations.length > 0 || restedSeq === tip.seq;
  if (isAtRest && (await archive.store.requests.pending(id)).size === 0) return null;
  if (hasWorker) return `It waits for its simulator. ${outage}`;
  if (workers.length === 0) return 'It waits for a worker that can reach both Temporal and the database.';
  const able = workers.filter(({ abilities }) => canDo(abilities, { domain, agentKinds: [] }));
  if (able.length === 0) return `It waits for a worker that has the domain "${domain}".`;
  const variables = agentKinds.filter(isModelKind).map((kind) => MODEL_VARIABLES[kind]);
  return `It waits for a worker that has ${[...new Set(variables)].join(' and ') || 'its kinds of agent'}.`;
}
