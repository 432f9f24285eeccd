import pLimit from 'p-limit';
import { log } from '../../otel/log.ts';
import type { Unfinished } from '../../store/epochs.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { incidentWorkflow, installationName, type Muster } from '../process/muster.ts';
import { findOutdated } from '../simulators/watch.ts';
import { canDo } from './abilities.ts';
import { examine, isWorking } from './examine.ts';
import { isServedBy, ownHome } from './home.ts';
import { withOwnSignal } from './own-signal.ts';
import { resumeIncident, tellWorkflow, worthTelling } from './resume.ts';

const AT_ONCE = 4;
/** A workflow that was busy is left alone for this many sweeps, so that a backlog is not made longer by looking at it. */
const SWEEPS_SPARED = 2;
/** Beyond an incident's pace and a turn's time. Nothing that is really working writes nothing for so long. */
const LONGEST_SILENCE_MS = 3_600_000;

/** What earlier sweeps saw of an incident whose record and epoch have not moved since. */
interface Sighting {
  place: string;
  sinceMs: number;
  spared: number;
  suspicion?: string;
  /** The pending requests that the last look found, and whether the workflow has been told of each again. */
  retold: Map<string, boolean>;
}

/**
 * Resumes each incident whose workflow is missing, out of step with its record, or on a task queue that nobody serves.
 * Any number may run at once, since the store lets only one of them begin the next epoch.
 */
export class Keeper {
  readonly #muster: Muster;
  readonly #only: string | undefined;
  #sightings = new Map<string, Sighting>();
  #strays = new Set<string>();
  /** The epoch in which each incident was last seen to have an older version than its outside simulator. */
  #outdated = new Map<string, string>();

  constructor(muster: Muster, only: string | undefined) {
    this.#muster = muster;
    this.#only = only;
  }

  async sweep(stop: AbortSignal): Promise<void> {
    const { store, client, abilities } = this.#muster;
    const earlier = this.#sightings;
    // An outage is no evidence against any workflow, so a sweep that fails forgets what was seen before it.
    this.#sightings = new Map();
    const unfinished = await store.epochs.unfinished(this.#only);
    const workers = await store.workers.trusted();
    const running = await this.#listRunning();
    const sightings = new Map<string, Sighting>();
    await pLimit(AT_ONCE).map(unfinished, async (incident) => {
      const { id, epoch, seq, home, resting } = incident;
      const isOwn = home === ownHome(this.#muster);
      if (stop.aborted || (!isOwn && (isServedBy(workers, incident) || !canDo(abilities, incident)))) return;
      if (isOwn && resting && running.has(id)) return;
      const place = `${epoch}/${seq}`;
      const seen = earlier.get(id);
      const isStill = seen?.place === place;
      sightings.set(id, isStill ? seen : { place, sinceMs: performance.now(), spared: 0, retold: new Map() });
      if (isStill) await withOwnSignal(client, stop, () => this.#look(incident, seen, isOwn));
    });
    this.#sightings = sightings;
    if (this.#only === undefined) await this.#endStrays(running, unfinished);
  }

  /** Resuming writes the change into the record, as evidence. */
  async takeUpNewSimulators(): Promise<void> {
    const earlier = this.#outdated;
    this.#outdated = new Map();
    for (const id of await findOutdated(this.#muster, this.#only)) {
      const incident = await this.#muster.store.incidents.find(id);
      if (!incident || incident.tip.head.closed || incident.home !== ownHome(this.#muster)) continue;
      // A new epoch may be a resume that has yet to write the change, so each is given one look's time.
      const { epoch } = incident.tip.writer;
      if (earlier.get(id) === epoch) await this.#resume(incident, 'its simulator has another version');
      else this.#outdated.set(id, epoch);
    }
  }

  async #look({ id, seq, epoch }: Unfinished, seen: Sighting, isOwn: boolean): Promise<void> {
    if (seen.spared-- > 0) return;
    const incident = await this.#muster.store.incidents.find(id);
    if (incident?.tip.seq !== seq || incident.tip.writer.epoch !== epoch) return;
    if (!isOwn) return this.#resume(incident, 'no worker serves its task queue');
    const condition = await examine(this.#muster, incident);
    if (condition.is === 'resting') return this.#muster.store.epochs.markRested(id, epoch, seq);
    if (condition.is === 'busy') return this.#lookAtBusy(incident, seen);
    // A resume that is under way elsewhere has its epoch and no workflow yet, so this too must be seen twice.
    const suspicion = condition.is === 'stalled' ? condition.mark : condition.is;
    if (seen.suspicion === suspicion) return this.#resume(incident, `its workflow is ${condition.is}`);
    seen.suspicion = suspicion;
  }

  async #lookAtBusy(incident: StoredIncident, seen: Sighting): Promise<void> {
    const { paceMs, bounds } = incident.setup;
    if (
      performance.now() - seen.sinceMs >
      LONGEST_SILENCE_MS + paceMs + bounds.turnTimeoutMs + (bounds.personTimeoutMs ?? 0)
    ) {
      return this.#resume(incident, 'it has long written nothing');
    }
    Object.assign(seen, { spared: SWEEPS_SPARED, suspicion: undefined });
    for (const [id, request] of worthTelling(await this.#muster.store.requests.pending(incident.id))) {
      if (seen.retold.get(id) === false) await tellWorkflow(this.#muster, incident.id, id, request);
      seen.retold.set(id, seen.retold.has(id));
    }
  }

  async #resume(incident: StoredIncident, why: string): Promise<void> {
    log.warn({ incident: incident.id, why }, 'An incident is being resumed from its record.');
    await resumeIncident(this.#muster, incident);
  }

  /** The ids of the incidents that have a workflow. Temporal's list lags, so it only says where to look. */
  async #listRunning(): Promise<Set<string>> {
    const prefix = `${installationName(this.#muster)}/`;
    const which = this.#only === undefined ? `STARTS_WITH "${prefix}"` : `= "${prefix}${this.#only}"`;
    const query = `WorkflowType = "incident" AND ExecutionStatus = "Running" AND WorkflowId ${which}`;
    const ids = new Set<string>();
    for await (const { workflowId } of this.#muster.client.workflow.list({ query }))
      ids.add(workflowId.slice(prefix.length));
    return ids;
  }

  /** After a restore, a workflow may wait on an incident that the store has closed, or does not have. */
  async #endStrays(running: Set<string>, unfinished: Unfinished[]): Promise<void> {
    const earlier = this.#strays;
    for (const { id } of unfinished) running.delete(id);
    this.#strays = running;
    for (const id of [...running].filter((stray) => earlier.has(stray))) {
      const workflow = await incidentWorkflow(this.#muster, id)
        .describe()
        .catch(() => null);
      // One that has just closed its incident has a last task to finish.
      if (!workflow || isWorking(workflow) || (await this.#muster.store.epochs.unfinished(id)).length > 0) continue;
      const run = this.#muster.client.workflow.getHandle(workflow.workflowId, workflow.runId);
      await run.terminate('The store has closed this incident, or does not have it.').catch(() => {});
    }
  }
}
