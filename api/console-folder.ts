import { packagePath } from '../files/package-path.ts';

/** Where the build puts the console's static export. */
export const CONSOLE_FOLDER = packagePath('dist', 'console');
