import { createRequire } from 'node:module';

const { version }: { version: string } = createRequire(import.meta.url)('muster/package.json');

/** Names the code that ran, on spans and faults. A deployment sets `MUSTER_BUILD` to its commit or image tag. */
export const BUILD = process.env.MUSTER_BUILD || version;
