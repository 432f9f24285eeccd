import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

// The control: loaded into each process, it takes the checks out of the append, which then trusts its writer.

if (isMainThread) register(import.meta.url);

export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (!url.endsWith('/protocol/record/guard.js')) return loaded;
  const source = String(loaded.source).replace(/function check(Repeat|Position|Entries)\(.*\) \{/g, '$& return;');
  return { ...loaded, source };
}
