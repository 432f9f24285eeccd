import { getPriority, setPriority } from 'node:os';
import { rootOf } from '../../../../models/http-failure.ts';
import { assess } from './assess.ts';
import { type Classify, openClassifier, WEIGHTS_FILE } from './classifier.ts';
import type { Reply, Request, Setup } from './messages.ts';
import { fetchModel, notFetched } from './model-files.ts';
import type { Read } from './reader.ts';

// The local judge's own process. It judges one output at a time, and ends with the process that started it.

/** On a busy machine it gets about a tenth of what a negotiation does, and so is never starved either. */
const NICENESS = 10;

const { source, threads }: Setup = JSON.parse(process.argv[2] ?? '');

process.on('disconnect', () => process.exit(0));
// Ctrl-C reaches the whole group, and the parent decides when work stops.
process.on('SIGINT', () => {});
if (getPriority() < NICENESS) setPriority(NICENESS);

const opening = open();
let queue: Promise<unknown> = opening;
process.on('message', (request: Request) => {
  const reply = async (): Promise<unknown> => process.send?.(await answer(request));
  // A person waits for a single pair, so it is read between two readings of whatever is being judged.
  if ('pair' in request) void reply();
  else queue = queue.then(reply);
});

/** The model and the judge's classifier, or why there are none. */
async function open(): Promise<{ read: Read; classify: Classify } | string> {
  try {
    await fetchModel(source);
  } catch (error) {
    return notFetched(rootOf(error));
  }
  try {
    const { openReader } = await import('./reader.ts');
    const read = await openReader(source.folder, threads);
    return { read, classify: await openClassifier(read, WEIGHTS_FILE) };
  } catch (error) {
    const advice = 'Delete its files, under ~/.cache/muster/judge or in MUSTER_JUDGE_FOLDER, to have it fetched again.';
    return `The local judge's model could not be loaded: ${rootOf(error)}. ${advice}`;
  }
}

async function answer({ id, ...job }: Request): Promise<Reply> {
  const model = await opening;
  if (typeof model === 'string') return { id, missing: model };
  if ('pair' in job) return { id, states: await model.read(job.pair) };
  return { id, scores: await assess(model.classify, job.criteria, job.subject) };
}
