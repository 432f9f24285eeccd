import { writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { packagePath } from '../files/package-path.ts';
import { hashOf } from '../protocol/canonical.ts';
import { WORKFLOW_BUNDLE_PATH, WORKFLOW_HASH_PATH } from '../temporal/bundle.ts';

const { code } = await bundleWorkflowCode({
  workflowsPath: packagePath('dist', 'features', 'workflows.js'),
  workflowInterceptorModules: [packagePath('dist', 'workflows', 'tracing.js')],
  failureConverterPath: packagePath('dist', 'workflows', 'failure-converter.js'),
  // Each workflow would else evaluate and keep its own copy of these. They hold no state, and are frozen.
  preloadModules: [
    '@opentelemetry/semantic-conventions',
    packagePath('dist', 'otel', 'names.js'),
    packagePath('dist', 'protocol', 'reducers', 'incident', 'reduce.js'),
    packagePath('dist', 'protocol', 'reducers', 'round.js'),
  ],
  logger: new DefaultLogger('WARN'),
});
await writeFile(WORKFLOW_BUNDLE_PATH, code);

// The bundle itself holds paths, which differ between two machines with the same build.
const map = JSON.parse(Buffer.from(code.slice(code.lastIndexOf('base64,') + 'base64,'.length), 'base64').toString());
const sources: string[] = map.sourcesContent.filter((text: string) => !text.includes(packagePath()));
await writeFile(WORKFLOW_HASH_PATH, hashOf(sources.toSorted()));
