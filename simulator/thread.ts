import { once } from 'node:events';
import { workerData } from 'piscina';
import { externalDomain } from '../domains/external/domain.ts';
import { BUILT_IN_DOMAINS } from '../domains/registry.ts';
import { importDefault } from '../files/module.ts';
import { InvalidResult } from '../protocol/checked-domain.ts';
import type { Domain } from '../protocol/domain.ts';
import type { DataOf, Entry } from '../protocol/record/entry.ts';
import { Fold } from '../protocol/record/fold.ts';
import { openSituation, type Situation, settingOf, situationAfter } from '../protocol/record/situation.ts';
import type { StoredSnapshot } from '../store/snapshots.ts';
import { UnreadableRecord } from './faults.ts';
import { loadJob } from './load-job.ts';
import { type Asked, answerIn, askAndWait } from './outside/blocking.ts';
import { rememberingForecasts } from './remember.ts';
import type { StoreQuestion, ThreadResult, ThreadSetup, ThreadTask } from './wire.ts';

const { configFile }: ThreadSetup = workerData;
// The file may have been broken since the process started. That must not stop the built-in domains.
const config = configFile && (await importDefault(configFile).catch(() => null));
const configured = (config as { domains?: Domain[] } | null)?.domains ?? [];
const external = externalDomain({
  edition: () => JSON.stringify(current.outside),
  ask: (questions) => askAndWait(current.port, { ask: 'forecasts', questions } satisfies StoreQuestion),
});
const domains = [...[...BUILT_IN_DOMAINS, ...configured].map(rememberingForecasts), external];

/** A thread runs one task at a time. */
let current: ThreadTask & { simulator: Domain };

async function ask<Answer>(question: StoreQuestion): Promise<Answer> {
  current.port.postMessage({ question } satisfies Asked<StoreQuestion>);
  const [reply] = await once(current.port, 'message');
  return answerIn(reply);
}

const situations = new Fold<Situation>({
  read: (_incidentId, afterSeq, toSeq) => ask({ ask: 'entries', afterSeq, toSeq }),
  async restore(_incidentId, toSeq, known) {
    const snapshot = await ask<StoredSnapshot | undefined>({ ask: 'snapshot', toSeq });
    if (!snapshot) return { seq: 1, state: await fromOpening(openSituation) };
    const setting = known?.setting ?? (await fromOpening(settingOf));
    return { seq: snapshot.seq, state: { ...JSON.parse(snapshot.body), setting } };
  },
  after: (situation, entry) => following(entry, () => situationAfter(situation, entry)),
  save: (_incidentId, { seq, state: { setting: _setting, ...snapshot } }) =>
    ask({ ask: 'save', snapshot: { seq, body: JSON.stringify(snapshot) } }),
});

async function fromOpening<Made>(make: (domain: Domain, opening: DataOf<'incident.opened'>) => Made): Promise<Made> {
  const [first] = await ask<[Entry<'incident.opened'>]>({ ask: 'entries', afterSeq: 0, toSeq: 1 });
  return following(first, () => make(current.simulator, first.data));
}

function following<Made>({ seq }: Entry, step: () => Made): Made {
  try {
    return step();
  } catch (cause) {
    throw new UnreadableRecord(`The simulator cannot follow entry ${seq} of "${current.incidentId}": ${cause}`, {
      cause,
    });
  }
}

export default async function runTask(task: ThreadTask): Promise<ThreadResult> {
  const simulator = domains.find(({ id, version }) => id === task.domain.id && version === task.domain.version);
  if (!simulator) {
    const message = `The domain "${task.domain.id}" has changed since this process started. Start it again.`;
    return { failure: 'other-version', message, stack: undefined };
  }
  current = { ...task, simulator };
  try {
    const job = await loadJob<Situation>(task);
    task.port.postMessage(null);
    const situation = task.opening
      ? openSituation(simulator, task.opening)
      : await situations.at(task.incidentId, task.place);
    return { output: await job.run(situation, task.input) };
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const failure =
      error instanceof UnreadableRecord ? 'unreadable' : error instanceof InvalidResult ? 'invalid' : 'thrown';
    return { failure, message: error.message, stack: error.stack };
  }
}
