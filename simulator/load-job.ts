import type { Job } from '../protocol/job.ts';

const loaded = new Map<string, Promise<Record<string, unknown>>>();

/** Threads run the compiled code, even when the process that sends them jobs runs from source. */
export async function loadJob<Subject>({
  module,
  name,
}: {
  module: string;
  name: string;
}): Promise<Job<Subject, unknown, unknown>> {
  const dist = new URL('..', import.meta.url).href;
  const compiled = module.endsWith('.ts') ? `${dist}${module.slice(new URL('..', dist).href.length, -3)}.js` : module;
  const exports = loaded.get(compiled) ?? import(compiled);
  loaded.set(compiled, exports);
  const job = Object.values(await exports).find(
    (value) => typeof value === 'object' && (value as { name?: string })?.name === name,
  );
  if (!job) throw new Error(`${compiled} exports no job "${name}".`);
  return job as Job<Subject, unknown, unknown>;
}
