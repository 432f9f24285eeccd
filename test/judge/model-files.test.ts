import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fetchModel } from '../../features/evaluation/judge/local/model-files.ts';
import { scratch } from '../harness/files.ts';
import { listen } from '../harness/otlp-receiver.ts';

const BYTES = Buffer.from('weights '.repeat(1_000));
const FILES = [{ name: 'model', bytes: BYTES.length, sha256: createHash('sha256').update(BYTES).digest('hex') }];

/** The real hub cannot be told to break. `test/outside/local-judge.test.ts` fetches from it. */
async function hubThat(answer, files = {}) {
  const ranges = [];
  const server = createServer(({ headers: { range } }, response) => {
    ranges.push(range);
    answer(response, Number(/\d+/.exec(range ?? '0')[0]));
  });
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => written.mockRestore());
  const source = { folder: scratch(files), hub: `http://127.0.0.1:${await listen(server)}` };
  return { ranges, source, written, stored: () => readFileSync(join(source.folder, 'model')) };
}

test('two that want the model at once fetch it once, with a progress bar', async () => {
  const { ranges, source, stored, written } = await hubThat((response) => response.end(BYTES));
  await Promise.all([fetchModel(source, FILES), fetchModel(source, FILES)]);
  await fetchModel({ ...source, hub: null }, FILES);
  expect([ranges.length, stored()]).toEqual([1, BYTES]);
  expect(written.mock.calls.at(-1)[0]).toMatch(/^\[#{30}\]/);
});

test.each([
  ['goes on from there', (response, from) => response.writeHead(206).end(BYTES.subarray(from))],
  ['starts again if the hub has no ranges', (response) => response.end(BYTES)],
])('a download that was cut off %s', async (_name, answer) => {
  const { ranges, source, stored } = await hubThat(answer, { 'model.part': String(BYTES.subarray(0, 100)) });
  await fetchModel(source, FILES);
  expect([ranges, stored()]).toEqual([['bytes=100-'], BYTES]);
});

test.each([
  ['not the file that was expected', (response) => response.end('<html>Sign in to the Wi-Fi</html>')],
  ['answered 403', (response) => response.writeHead(403).end()],
])('nothing is kept if it is "%s"', async (why, answer) => {
  const { source } = await hubThat(answer);
  await expect(fetchModel(source, FILES)).rejects.toThrow(why);
  expect(readdirSync(source.folder)).toEqual(['download.lock']);
});
