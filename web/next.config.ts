import type { NextConfig } from 'next';

const config: NextConfig = {
  output: 'export',
  // `npm run typecheck` does this, and a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
};

export default config;
