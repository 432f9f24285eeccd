import pLimit, { type LimitFunction } from 'p-limit';
import type { Answer, Questions } from '../../domains/external/wire.ts';
import { hashOf } from '../../protocol/canonical.ts';
import type { StoredSimulator } from '../../store/simulators.ts';
import type { Store } from '../../store/store.ts';
import { nonsenseFrom, SimulatorFault, SimulatorUnavailable } from '../faults.ts';
import type { SimulatorClient } from './client.ts';

/** Python's own HTTP server queues five connections, and drops more. */
export const REQUESTS_AT_ONCE = 4;
/** A batch is stored whole, so it ends after this long, or at this size. Then another incident has its turn. */
const BATCH_MS = 500;
const BATCH_SIZE = 500;
export const VERSION_MS = 30_000;
/** For a look that nothing depends on. */
const GLANCE_MS = 3_000;

/** The simulator that an incident names, at the version that its record has. */
export interface Edition {
  name: string;
  version: string;
}

export async function clientFor({ url, name }: { url: string; name: string }): Promise<SimulatorClient> {
  return new (await import('./client.ts')).SimulatorClient(url, name);
}

/** Gets forecasts from registered simulators, and stores them, so that no question is asked twice. */
export class Asker {
  readonly #store: Store;
  readonly #turns = new Map<string, LimitFunction>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** After an abort no batch starts. The one under way is finished and stored. */
  async answers(incidentId: string, edition: Edition, questions: Questions, signal: AbortSignal): Promise<Answer[]> {
    const { context, plans, needs } = questions;
    const setting = hashOf([edition, context]);
    const keys = plans.map((plan) => hashOf([setting, JSON.stringify(plan)]));
    const known = (await this.#store.forecasts.find(incidentId, keys)) as Map<string, Answer>;
    const open = new Map(keys.flatMap((key, at) => (known.has(key) ? [] : [[key, plans[at]]])));
    const inTurn = this.#turns.get(edition.name) ?? pLimit(1);
    this.#turns.set(edition.name, inTurn);
    while (open.size > 0) {
      const batch = await inTurn(() => {
        signal.throwIfAborted();
        return this.#askBatch(incidentId, edition, questions, new Map([...open].slice(0, BATCH_SIZE)));
      });
      for (const [key, answer] of batch) {
        known.set(key, answer);
        open.delete(key);
      }
    }
    // Another scenario may have asked, whose targets name other metrics.
    return keys.map((key) => withMetrics(edition.name, known.get(key) as Answer, needs));
  }

  /** The version that a simulator has now or, if it does not say, the last that it had. Undefined if it is not registered. */
  async versionOf(name: string): Promise<string | undefined> {
    const simulator = await this.#store.simulators.named(name);
    if (!simulator) return undefined;
    const version = await (await clientFor(simulator)).version(GLANCE_MS).catch(() => simulator.version);
    await this.#store.simulators.note(simulator, { version });
    return version;
  }

  /** Throws if the simulator is known to have changed, so that nothing is committed on stored figures of an older one. */
  async requireCurrent(edition: Edition): Promise<void> {
    const version = (await this.versionOf(edition.name)) ?? edition.version;
    if (version !== edition.version) throw changed(edition, version);
  }

  async #askBatch(
    incidentId: string,
    edition: Edition,
    { context, needs }: Questions,
    plans: Map<string, unknown>,
  ): Promise<Map<string, Answer>> {
    // Another job may have asked the same while this one waited for its turn.
    const stored = (await this.#store.forecasts.find(incidentId, [...plans.keys()])) as Map<string, Answer>;
    if (stored.size > 0) return stored;
    const simulator = await this.#store.simulators.named(edition.name);
    if (!simulator) throw new SimulatorFault(`The simulator "${edition.name}" is no longer registered.`, true);
    const client = await clientFor(simulator);
    const answers = new Map<string, Answer>();
    const errors: unknown[] = [];
    const failed = (error: unknown): void => void errors.push(error);

    const before = await client.version(VERSION_MS).catch(failed);
    const untilMs = performance.now() + BATCH_MS;
    await pLimit(REQUESTS_AT_ONCE).map(plans, async ([key, plan]) => {
      if (before !== edition.version || errors.length > 0 || performance.now() > untilMs) return;
      await client
        .forecast(context, plan)
        .then((answer) => answers.set(key, withMetrics(edition.name, answer, needs)))
        .catch(failed);
    });
    // An answer does not say which version gave it, so the simulator is asked on both sides of the batch.
    const after = before === edition.version ? await client.version(VERSION_MS).catch(failed) : before;
    const version = after ?? before;
    if (version === edition.version) await this.#store.forecasts.keep(incidentId, answers);
    await this.#conclude(simulator, edition, version ?? null, errors);
    return answers;
  }

  /** A simulator that went down or changed in mid-batch may have garbled an answer, so those causes come first. */
  async #conclude(
    simulator: StoredSimulator,
    edition: Edition,
    version: string | null,
    errors: unknown[],
  ): Promise<void> {
    const outage = errors.find((error) => error instanceof SimulatorUnavailable);
    await this.#store.simulators.note(simulator, { ...(version && { version }), problem: outage?.message ?? null });
    if (version && version !== edition.version) throw changed(edition, version);
    if (errors.length > 0) throw outage ?? errors[0];
  }
}

/** Throws if a feasible plan lacks one of the metrics that are needed. */
export function withMetrics(simulator: string, answer: Answer, needs: string[]): Answer {
  const absent = needs.find((metric) => !Object.hasOwn(answer.metrics, metric));
  if (absent === undefined || answer.violations.length > 0) return answer;
  const given = Object.keys(answer.metrics).join(', ') || 'none';
  throw nonsenseFrom(simulator, `metrics.${absent} is missing, and a target names it. It gave ${given}`);
}

function changed({ name, version: from }: Edition, to: string): SimulatorUnavailable {
  return new SimulatorUnavailable(`The simulator "${name}" has changed from version ${from} to version ${to}.`);
}
