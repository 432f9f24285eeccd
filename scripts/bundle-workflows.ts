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
const mapAt = code.lastIndexOf('base64,') + 'base64,'.length;
const { sourcesContent, ...map } = JSON.parse(Buffer.from(code.slice(mapAt), 'base64').toString());

// A stack trace needs only the map's positions, and a worker keeps several copies of the rest.
await writeFile(WORKFLOW_BUNDLE_PATH, code.slice(0, mapAt) + Buffer.from(JSON.stringify(map)).toString('base64'));

// The bundle itself holds paths, which differ between two machines with the same build.
const sources: string[] = sourcesContent.filter((text: string) => !text.includes(packagePath()));
await writeFile(WORKFLOW_HASH_PATH, hashOf(sources.toSorted()));
