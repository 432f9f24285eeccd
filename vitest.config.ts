import { defineConfig } from 'vitest/config';

// The limits only end a test that has hung, so they leave room for a loaded machine.
const patience = { testTimeout: 180_000, hookTimeout: 180_000 };

// These cost money, so no bare `vitest` may start them.
const live = process.env.npm_lifecycle_event === 'test:live' ? ['live'] : [];

// These install programs and download models, so the same holds for them.
const real = process.env.npm_lifecycle_event === 'test:real';

// This rewrites the current release's fixtures, so the same holds for it.
const fixtures = process.env.npm_lifecycle_event === 'fixtures' ? ['fixtures'] : [];

/** `npm test` runs `pure` and `durable`. `outside` and `e2e` need other programs or public data, and skip without. */
export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'pure',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{durable,outside,e2e,live,install,real}/**'],
          ...patience,
        },
      },
      { test: { name: 'install', include: ['test/install/**/*.test.ts'], ...patience } },
      ...(real
        ? [
            {
              test: {
                name: 'real',
                include: ['test/real/**/*.test.ts'],
                globalSetup: ['test/real/install.ts', 'test/harness/temporal-server.ts'],
                // Each server wants every core, and a model on a processor takes minutes.
                fileParallelism: false,
                testTimeout: 1_800_000,
                hookTimeout: 300_000,
              },
            },
          ]
        : []),
      ...['durable', 'outside', 'e2e', ...live, ...fixtures].map((name) => ({
        test: {
          name,
          include: [name === 'fixtures' ? 'test/releases/make.ts' : `test/${name}/**/*.test.ts`],
          globalSetup: 'test/harness/temporal-server.ts',
          ...patience,
        },
      })),
    ],
  },
});
