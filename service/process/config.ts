import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { EXTERNAL } from '../../domains/external/domain.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { importDefault } from '../../files/module.ts';
import type { Domain } from '../../protocol/domain.ts';
import { problemWithDomain } from '../../protocol/domain-shape.ts';
import { describeIssues } from '../../protocol/message.ts';
import { Refusal } from '../../protocol/refusal.ts';

const DEFAULT_FILES = ['muster.config.js', 'muster.config.mjs', 'muster.config.ts', 'muster.config.mts'];

const domainSchema = z.custom<Domain>().superRefine((domain, context) => {
  const problem = problemWithDomain(domain);
  if (problem) context.addIssue({ code: 'custom', message: problem });
});

const configSchema = z.strictObject(
  // The evaluation checks its own criteria.
  { domains: z.array(domainSchema).default([]), criteria: z.array(z.unknown()).default([]) },
  'export default { domains: [...] }',
);

/** The config file that applies: the one that MUSTER_CONFIG names, or else one in the working folder. */
export function configFile(env: NodeJS.ProcessEnv): string | undefined {
  return env.MUSTER_CONFIG || DEFAULT_FILES.find((file) => existsSync(file));
}

/** The config file is code, and is run. */
export async function loadConfig(env: NodeJS.ProcessEnv): Promise<z.infer<typeof configSchema>> {
  const file = configFile(env);
  if (file === undefined) return configSchema.parse({});
  const given = await importDefault(resolve(file)).catch((error: Error) => {
    throw new Refusal('invalid', `${file}: cannot be loaded: ${error.message}`);
  });
  const parsed = configSchema.safeParse(given);
  if (!parsed.success) throw new Refusal('invalid', `${file}: ${describeIssues(parsed.error)}.`);
  return parsed.data;
}

/** The built-in domains and those of the config file. */
export async function loadDomains(env: NodeJS.ProcessEnv): Promise<readonly Domain[]> {
  const domains = [...BUILT_IN_DOMAINS, ...(await loadConfig(env)).domains];
  const twice = domains.find(({ id }, index) => domains.findIndex((other) => other.id === id) < index);
  if (twice)
    throw new Refusal('invalid', `${configFile(env)}: there is already a domain "${twice.id}". Give yours another id.`);
  // A domain of the user's own that is called "external" keeps its name.
  return domains.some(({ id }) => id === EXTERNAL.id) ? domains : [...domains, EXTERNAL];
}
