import { packagePath } from '../files/package-path.ts';

/** `npm run build` writes it. A worker that had to bundle at start would take more than twice as long to come up. */
export const WORKFLOW_BUNDLE_PATH = packagePath('dist', 'workflow-bundle.js');

/** A hash of the code in the bundle, which tells one build's workflows from another's. */
export const WORKFLOW_HASH_PATH = packagePath('dist', 'workflow-bundle.hash');
