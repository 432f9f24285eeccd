import { getPriority, setPriority } from 'node:os';
import { rootOf } from '../../../../models/http-failure.ts';
import { assess } from './assess.ts';
import { type Classify, openClassifier } from './classifier.ts';
import type { Reply, Request, Setup } from './messages.ts';
import { fetchModel, notFetched } from './model-files.ts';

// The local judge's own process. It takes one request at a time, and ends with the process that started it.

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
  queue = queue.then(async () => process.send?.(await answer(request)));
});

/** The classifier, or why there is none. */
async function open(): Promise<Classify | string> {
  try {
    await fetchModel(source);
  } catch (error) {
    return notFetched(source.folder, rootOf(error));
  }
  try {
    const { openReader } = await import('./reader.ts');
    return await openClassifier(await openReader(source.folder, threads));
  } catch (error) {
    return `The local judge's model could not be loaded: ${rootOf(error)}. Delete ${source.folder} to have it fetched again.`;
  }
}

async function answer({ id, criteria, subject }: Request): Promise<Reply> {
  const classify = await opening;
  return typeof classify === 'string'
    ? { id, missing: classify }
    : { id, scores: await assess(classify, criteria, subject) };
}
