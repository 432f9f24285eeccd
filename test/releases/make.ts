import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { parseDocument } from '../../files/document.ts';
import { packagePath } from '../../files/package-path.ts';
import { publicKeys } from '../../service/incidents/export.ts';
import { openPostgres } from '../../store/postgres.ts';
import { openSqlite } from '../../store/sqlite.ts';
import { scratch } from '../harness/files.ts';
import { usePostgres } from '../harness/postgres.ts';
import { countRows, inventory, releaseFolder } from './release.ts';
import { presetOfEachDomain, tellStory } from './story.ts';

// `npm run fixtures` runs this, as a test so that it can use the harness.

const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
const postgres = usePostgres();
const NEUTRAL_PATH = '/muster';
const IDENTITY = `@${hostname()}`;
const TRACES_OF_THIS_MACHINE = [IDENTITY, `"${hostname()}"`, packagePath(), `${homedir()}/`, `${tmpdir()}/`];

it(`makes the fixtures of ${version}`, { timeout: 900_000 }, async () => {
  const MUSTER_DATA = scratch();
  const { server } = await tellStory({ MUSTER_DATA });
  const served = await inventory(server);
  const files = await sourceFiles();
  for (const id of Object.keys(served.incidents)) {
    files[`records/${id}.jsonl.gz`] = await server.read(`/incidents/${id}/record`);
    files[`records/${id}.keys.json`] = json(await publicKeys(server.archive, id));
  }
  await server.stop();
  const databaseFile = join(MUSTER_DATA, 'muster.db');
  const sqlite = { ...served, rows: await countRows(await openSqlite(databaseFile)) };
  const database = new Sqlite(databaseFile);
  // The span of a failed attempt has its stack.
  database.prepare('update spans set body = replace(body, ?, ?)').run(packagePath(), NEUTRAL_PATH);
  database.exec('vacuum').close();
  files['muster.db.gz'] = readFileSync(databaseFile);

  const url = await postgres.emptyDatabase();
  const second = (await tellStory({ MUSTER_DATABASE_URL: url })).server;
  const servedToo = await inventory(second);
  await second.stop();
  files['postgres.sql.gz'] = dump(url);
  files['manifest.json'] = json({ sqlite, postgres: { ...servedToo, rows: await countRows(await openPostgres(url)) } });

  for (const [name, content] of Object.entries(files)) expectNoTraces(name, String(content));
  rmSync(releaseFolder(version), { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) {
    const file = join(releaseFolder(version), name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, name.endsWith('.gz') ? gzipSync(content, { level: 9 }) : content);
  }
});

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

async function sourceFiles() {
  const files = { 'policy.yaml': readFileSync(packagePath('features', 'evaluation', 'judge', 'policy.yaml')) };
  for (const { name, domain } of await presetOfEachDomain()) {
    const file = packagePath('scenarios', `${name}.yaml`);
    const text = readFileSync(file, 'utf8');
    files[`scenarios/${domain.id}.yaml`] = text;
    const attached = (domain.attachments ?? []).map((field) => parseDocument(text, file).value[field]);
    for (const other of attached.filter((value) => typeof value === 'string'))
      files[`scenarios/${other}`] = readFileSync(join(dirname(file), other));
  }
  return files;
}

/** Plain statements, without those that only psql reads. */
function dump(url) {
  const file = join(scratch(), 'dump.sql');
  postgres.run('pg_dump', '--no-owner', '--no-privileges', '--rows-per-insert=100', '--file', file, url);
  return readFileSync(file, 'utf8')
    .replaceAll(packagePath(), NEUTRAL_PATH)
    .replace(/^\\(un)?restrict .*\n/gm, '');
}

function expectNoTraces(name, text) {
  const found = TRACES_OF_THIS_MACHINE.filter((trace) => text.includes(trace));
  const places = found.map((trace) => text.slice(Math.max(0, text.indexOf(trace) - 100)).slice(0, 200));
  expect(places, `${name} names this machine`).toEqual([]);
}
