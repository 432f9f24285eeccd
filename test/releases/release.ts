import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { packagePath } from '../../files/package-path.ts';

export const releaseFolder = (version) => packagePath('test', 'releases', version);

/** `[version, release]` for each folder here. */
export function everyRelease() {
  return readdirSync(releaseFolder(''), { withFileTypes: true })
    .filter((found) => found.isDirectory())
    .map(({ name: version }) => {
      const path = (...segments) => join(releaseFolder(version), ...segments);
      const unpack = (name) => gunzipSync(readFileSync(path(`${name}.gz`)));
      return [version, { path, unpack, ...JSON.parse(readFileSync(path('manifest.json'), 'utf8')) }];
    });
}

export const parseLines = (text) =>
  String(text)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** By table. It closes the database. */
export async function countRows(db) {
  const counts = {};
  for (const { name } of await db.introspection.getTables()) {
    const { rows } = await db.selectFrom(name).select(db.fn.countAll().as('rows')).executeTakeFirst();
    counts[name] = rows;
  }
  await db.destroy();
  return counts;
}

/** What a server says of its store, by route, in the fields that must mean the same in every later release. */
export async function inventory(server) {
  const { incidents } = await server.read('/incidents');
  const { tokens } = await server.read('/tokens');
  const found = { tokens: tokens.map(({ name, role }) => `${name} ${role}`).sort(), incidents: {} };
  await server.read('/health');
  for (const id of incidents.map((incident) => incident.id).sort()) {
    const { status, stateVersion, seq, usage } = await server.read(`/incidents/${id}`);
    for (const view of ['state', 'rounds', 'entries']) await server.read(`/incidents/${id}/${view}`);
    const entries = parseLines(await server.read(`/incidents/${id}/record`));
    const spoken = entries.find(({ type }) => type === 'message')?.data.envelope;
    if (spoken) await server.read(`/incidents/${id}/turns/${spoken.round}/${spoken.exchange}/${spoken.from}`);
    const { spans } = await server.read(`/spans?incidentId=${id}&limit=1`);
    await server.read(`/traces/${spans[0].traceId}`);
    expect(await server.read(`/incidents/${id}/verification`)).toMatchObject({ error: null, keysPinned: true });
    found.incidents[id] = { status, stateVersion, seq, usage, hash: entries.at(-1).prev };
  }
  return found;
}

/**
 * Migrating loses no row, and the API then serves all that it served when the database was made. An open incident whose
 * simulator has changed since keeps every entry, and comes to the same status again at the next state version.
 */
export async function expectOpensWhole({ rows, ...served }, db, serve) {
  const now = await countRows(db);
  expect(Object.keys(rows).filter((table) => !(now[table] >= rows[table]))).toEqual([]);
  const server = await serve();
  const incidents = { ...served.incidents };
  for (const [id, { status, stateVersion, seq, hash, usage }] of Object.entries(served.incidents)) {
    if (!(await meetsNewSimulator(server, id, status))) continue;
    incidents[id] = { status, usage, stateVersion: stateVersion + 1 };
    await server.until(`/incidents/${id}`, incidents[id]);
    expect(parseLines(await server.read(`/incidents/${id}/record`))[seq - 1].hash).toBe(hash);
  }
  expect(await inventory(server)).toMatchObject({ ...served, incidents });
}

export async function meetsNewSimulator(server, id, status) {
  const [{ data }] = parseLines(await server.read(`/incidents/${id}/record`));
  const { version } = server.archive.domains.find((domain) => domain.id === data.domain);
  return status !== 'closed' && version !== data.domainVersion;
}
