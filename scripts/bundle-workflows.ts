import { writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { WORKFLOW_BUNDLE_PATH } from '../temporal/bundle.ts';
import { packagePath } from '../temporal/package-path.ts';

const { code } = await bundleWorkflowCode({
  workflowsPath: packagePath('dist', 'workflows', 'index.js'),
  workflowInterceptorModules: [packagePath('dist', 'workflows', 'tracing.js')],
  logger: new DefaultLogger('WARN'),
});
await writeFile(WORKFLOW_BUNDLE_PATH, code);
