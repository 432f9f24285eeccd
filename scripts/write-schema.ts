import { writeFile } from 'node:fs/promises';
import { viewJsonSchema } from '../agents/remote/view-schema.ts';
import { EXTERNAL } from '../domains/external/domain.ts';
import { BUILT_IN_DOMAINS } from '../domains/registry.ts';
import { packagePath } from '../files/package-path.ts';
import { scenarioJsonSchema } from '../service/scenario/validate.ts';

const write = (schema: object, ...path: string[]): Promise<void> =>
  writeFile(packagePath(...path), `${JSON.stringify(schema, null, 2)}\n`);

await write(scenarioJsonSchema([...BUILT_IN_DOMAINS, EXTERNAL]), 'scenarios', 'scenario.schema.json');
await write(viewJsonSchema(), 'agents', 'remote', 'view.schema.json');
