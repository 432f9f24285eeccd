import { writeFile } from 'node:fs/promises';
import { BUILT_IN_DOMAINS } from '../domains/registry.ts';
import { packagePath } from '../files/package-path.ts';
import { scenarioJsonSchema } from '../service/scenario/validate.ts';

await writeFile(
  packagePath('scenarios', 'scenario.schema.json'),
  `${JSON.stringify(scenarioJsonSchema(BUILT_IN_DOMAINS), null, 2)}\n`,
);
