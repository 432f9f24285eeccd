import type { NextConfig } from 'next';

const config: NextConfig = {
  output: 'export',
  // Next fixes the path when it builds. So this one only marks the place, and api/console.ts puts the real one there.
  basePath: '/__muster_base_path__',
  // Otherwise the first page's address would lose its slash, and its data would be looked for beside the path.
  skipTrailingSlashRedirect: true,
  // `npm run typecheck` does this, and a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
};

export default config;
