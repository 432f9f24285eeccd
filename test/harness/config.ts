import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../files/package-path.ts';
import { scratch } from './files.ts';

/**
 * A config file with the table domain under the id `own`. `changes` is the source of the members that differ, in which
 * `table` is the original and `fs` is Node's. Domains run in threads, so a test cannot hand one over as an object.
 */
export function ownDomain(changes = '') {
  const source = `
    import fs from 'node:fs';
    import { z } from '${pathToFileURL(packagePath('dist', 'sdk', 'index.js'))}';
    import { table } from '${pathToFileURL(packagePath('dist', 'domains', 'table', 'domain.js'))}';
    const scenarioSchema = z.looseObject({ domain: z.literal('own') })
      .transform((raw) => ({ ...table.scenarioSchema.parse({ ...raw, domain: 'table' }), domain: 'own' }));
    export default { domains: [{ ...table, id: 'own', scenarioSchema, ${changes} }] };`;
  return { MUSTER_CONFIG: join(scratch({ 'muster.config.mjs': source }), 'muster.config.mjs') };
}

export const asOwn = (scenario) => ({ ...scenario, domain: 'own' });
