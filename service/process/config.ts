import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import type { Domain } from '../../protocol/domain.ts';
import { describeIssues } from '../../protocol/message.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { idSchema } from '../../protocol/scenario.ts';

const DEFAULT_FILES = ['muster.config.js', 'muster.config.mjs'];

const domainSchema = z.custom<Domain>(
  (value) => z.object({ id: idSchema, scenarioSchema: z.object({ safeParse: z.function() }) }).safeParse(value).success,
  'give what defineDomain returns',
);

const configSchema = z.strictObject(
  { domains: z.array(domainSchema).default([]) },
  'export default { domains: [...] }',
);

/** The config file that applies: the one that MUSTER_CONFIG names, or else one in the working folder. */
export function configFile(env: NodeJS.ProcessEnv): string | undefined {
  return env.MUSTER_CONFIG || DEFAULT_FILES.find((file) => existsSync(file));
}

/** The built-in domains and those of the config file, which is code and is run. */
export async function loadDomains(env: NodeJS.ProcessEnv): Promise<readonly Domain[]> {
  const file = configFile(env);
  if (file === undefined) return BUILT_IN_DOMAINS;
  const module: { default?: unknown } = await import(pathToFileURL(resolve(file)).href).catch((error: Error) => {
    throw new Refusal('invalid', `${file}: cannot be loaded: ${error.message}`);
  });
  const parsed = configSchema.safeParse(module.default);
  if (!parsed.success) throw new Refusal('invalid', `${file}: ${describeIssues(parsed.error)}.`);

  const domains = [...BUILT_IN_DOMAINS, ...parsed.data.domains];
  const twice = domains.find(({ id }, index) => domains.findIndex((other) => other.id === id) < index);
  if (twice) throw new Refusal('invalid', `${file}: there is already a domain "${twice.id}". Give yours another id.`);
  return domains;
}
