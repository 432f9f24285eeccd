import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useEmbeddedServer } from '../../temporal/embedded.ts';

/** One real server for the whole run. Each test has its own store, and so its own task queue and workflow ids. */
export default async function setup(project) {
  const folder = await mkdtemp(join(tmpdir(), 'muster-temporal-'));
  const server = await useEmbeddedServer(folder, process.env);
  project.provide('temporalAddress', server.address);
  return async () => {
    await server.release();
    await rm(folder, { recursive: true, force: true });
  };
}
