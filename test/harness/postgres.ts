import { afterAll, beforeAll } from 'vitest';
import { startPostgres } from './postgres-server.ts';

export { lacksPostgres } from './postgres-server.ts';

/** A server for the tests of the enclosing `describe`. */
export function usePostgres() {
  const server = {};
  beforeAll(async () => void Object.assign(server, await startPostgres()));
  afterAll(() => server.remove());
  return server;
}
