import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import which from 'which';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { presetFields } from '../domains/incidents.ts';
import { BARGE, breach } from '../domains/ship/barge.ts';
import { muster } from '../harness/command.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { passingJudge } from '../harness/passing-judge.ts';
import { openServer } from '../harness/server.ts';

const lacksXmllint = !which.sync('xmllint', { nothrow: true }) && !process.env.CI;

async function imported(args, env = {}) {
  const { code, stdout, stderr } = await muster(['import', ...args, '--json'], env);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe.skipIf(lacksPublicData)("agencies' own files", () => {
  it('every CAP alert reads as it is', async () => {
    const files = readdirSync(publicData('cap')).filter((name) => name.endsWith('.cap'));
    const alerts = await Promise.all(files.map((name) => imported(['cap', publicData('cap', name)])));
    expect(alerts.map(({ evidence: [{ event, msgType }], skipped }) => [event, msgType, skipped.length])).toEqual([
      ['Fire', 'Alert', 0],
      ['thunderstorm', 'Update', 0],
      ['SEVERE THUNDERSTORM', 'Alert', 0],
      ['Tsunami Warning', 'Update', 0],
    ]);
  });

  it('an alert goes to an open incident once, however often it is imported', async () => {
    const api = await openServer({ env: await passingJudge() });
    const bounds = { west: -120, south: 38.45, east: -119.9, north: 38.5 };
    await api.start('i', { ...HAMLET, bounds }, { status: 'agreed' }, { keepOpen: true, speed: 0 });
    for (const _time of [1, 2])
      await imported(['cap', publicData('cap', 'thunderstorm.cap'), '--incident', 'i'], api.env);
    const { revisions } = await api.until('/incidents/i/advisories/residents-v2', { status: 'pending' });
    expect(revisions[0].text).toMatch(/SEVERE THUNDERSTORM.* It covers /);
    expect((await api.read('/incidents/i/entries?type=state.bumped,evidence.noted')).entries).toHaveLength(1);
  });

  it.each([
    ['MODIS_C6_1_USA_contiguous_and_Hawaii_24h.csv', 1049],
    ['SUOMI_VIIRS_C2_7d_california_bbox.csv', 814],
  ])('%s reads as it is, and starts fires on a map that lies over it', async (name, detections) => {
    const file = publicData('firms', name);
    const far = await imported(['firms', file]);
    expect(far).toMatchObject({ detections, skipped: [] });

    const bounds = JSON.parse(/\{.*\}/.exec(far.notes[0])[0]);
    const folder = scratch({ 'moved.json': JSON.stringify({ ...presetFields(wildfire, 'normal'), bounds }) });
    const out = join(folder, 'evidence.json');
    const { inside } = await imported(['firms', file, '--scenario', join(folder, 'moved.json'), '--out', out]);
    const places = readFileSync(file, 'utf8')
      .split('\n')
      .map((row) => row.split(',').map(Number));
    const { west, south, east, north } = bounds;
    expect(inside).toBe(places.filter(([y, x]) => y >= south && y <= north && x >= west && x <= east).length);

    const api = await openServer();
    await api.start('i', { ...presetFields(wildfire, 'normal'), bounds }, {}, { keepOpen: true, speed: 0 });
    await imported(['firms', file, '--incident', 'i'], api.env);
    const [evidence] = JSON.parse(readFileSync(out, 'utf8'));
    await api.until('/incidents/i/entries?type=state.bumped', { entries: [{ data: { evidence } }] });
  });
});

it.skipIf(lacksPublicData || lacksXmllint)("an approved advisory is valid against CAP 1.2's schema", async () => {
  const api = await openServer({ env: await passingJudge() });
  await api.start('i', { ...BARGE, script: [{ atSeconds: 0, evidence: breach('hold', 2) }] }, {}, { keepOpen: true });
  const path = '/incidents/i/advisories/crew-v2';
  const act = async ({ stateVersion, revisions }, deed) =>
    (await api.post(path, { id: deed.action, stateVersion, textHash: revisions.at(-1).textHash, ...deed })).body;
  const text = 'Flooding <b> & "damp" ]]>\n\nKeep out of the hold.';
  const edited = await act(await api.until(path, { status: 'pending' }), { action: 'edit', text });
  const unscored = edited.revisions.at(-1).scores.flatMap((one) => (one.verdict === 'unscored' ? one.criterion : []));
  await act(edited, { action: 'approve', unscored });

  const input = await api.read(`${path}/cap`);
  const lint = (xml) =>
    spawnSync('xmllint', ['--noout', '--schema', publicData('cap', 'cap12.xsd'), '-'], { input: xml });
  expect(lint(input).stderr.toString()).toBe('- validates\n');
  expect(lint(input.replace('>Exercise<', '>Drill<')).status).not.toBe(0);
  const [alert] = (await imported(['cap', join(scratch({ 'a.cap': input }), 'a.cap')])).evidence;
  expect(alert).toMatchObject({ status: 'Exercise', description: text.replace('\n\n', ' ') });
});
