import { describe, expect, it } from 'vitest';
import { BARGE, breach } from '../domains/ship/barge.ts';
import { deepgram } from '../harness/loopback.ts';
import { passingJudge } from '../harness/passing-judge.ts';
import { openServer } from '../harness/server.ts';

const AT = '/incidents/i';
const HOLED = { ...BARGE, script: [{ atSeconds: 0, evidence: breach('hold', 2) }] };

async function aboard(env = {}, scenario = HOLED) {
  const api = await openServer({ env });
  await api.start('i', scenario, { status: 'agreed' }, { keepOpen: true });
  return api;
}

const speak = (api, body = Buffer.from('RIFF sound')) =>
  api.request(`${AT}/reports/transcript`, { method: 'POST', headers: { 'Content-Type': 'audio/wav' }, body });

it('the preset runs to its end, with advisories for both audiences', async () => {
  const api = await openServer({ env: await passingJudge() });
  await api.start('i', 'ship/flood-and-fire', { status: 'closed', outcome: { unmustered: 0 } });
  const { entries } = await api.read(`${AT}/entries?type=advisory.drafted,advisory.held`);
  expect(new Set(entries.map(({ type, data }) => `${type} ${data.agent} ${data.audience}`))).toEqual(
    new Set(['advisory.drafted public-information crew', 'advisory.drafted public-information passengers']),
  );
  expect(await api.read(`${AT}/verification`)).toMatchObject({ valid: true, forecasts: 'reproduced' });
});

describe('a spoken report', () => {
  it("goes through Deepgram's SDK, and is reported only once the person confirms it", async () => {
    const heard = await deepgram('There is smoke in the machinery space.');
    const api = await aboard(heard.env);
    const transcript = await (await speak(api)).json();
    expect(transcript).toEqual({ text: 'There is smoke in the machinery space.', confidence: 0.93 });
    expect(heard.requests[0].body.toString()).toBe('RIFF sound');
    expect(heard.requests[0].url.searchParams.getAll('keyterm')).toContain('Engine room');
    expect((await api.read(`${AT}/state`)).reports).toEqual([]);

    const body = { id: 'r', text: transcript.text, reporter: 'Oiler' };
    expect([(await api.post(`${AT}/reports`, body)).status, (await api.post(`${AT}/reports`, body)).status]).toEqual([
      202, 202,
    ]);
    const sources = [{ name: 'Oiler', reports: 1 }];
    await api.until(`${AT}/state`, { reports: [{ title: 'Smoke · Engine room', state: 'unverified', sources }] });
  });

  it("takes the same path from a dispatch fleet's caller", async () => {
    const api = await openServer({ env: (await deepgram('Somebody has collapsed at the base of A1')).env });
    const units = [{ id: 'A1', kind: 'ambulance', base: { lat: 44, lon: -30 } }];
    await api.start('i', { domain: 'dispatch', name: 'One', units }, {}, { keepOpen: true });
    const { text } = await (await speak(api)).json();
    await api.post(`${AT}/reports`, { id: 'r', text });
    await api.until(`${AT}/state`, { reports: [{ topic: 'cardiac-arrest' }], plan: { summary: 'A1 to C1' } });
  });

  it('says what to do when it cannot be heard, and never repeats the key', async () => {
    const heard = await deepgram(' ');
    const api = await aboard(heard.env);
    const outcome = async (body = undefined) => {
      const response = await speak(api, body);
      return `${response.status} ${(await response.json()).detail}`;
    };
    expect(await outcome()).toMatch(/^422 No speech was heard/);
    expect(await outcome(Buffer.alloc(0))).toMatch(/^422 The recording is empty/);
    heard.answer = () => [401, { err_msg: 'Bad key dg-secret' }];
    expect(await outcome()).toBe('502 Deepgram refused the key in DEEPGRAM_API_KEY. Type the report instead.');
    expect(await outcome(Buffer.alloc(2 * 1024 * 1024 + 1))).toMatch(/^413/);
    expect(heard.requests).toHaveLength(2);
    expect((await speak(await aboard())).status).toBe(409);
  });
});

it('a brief points each statement to the entries that say so, at any point of the record', async () => {
  const api = await aboard();
  await api.post(`${AT}/reports`, { id: 'seen', text: 'Smoke in the engine room', reporter: 'Oiler' });
  await api.post(`${AT}/reports`, { id: 'denied', text: 'No smoke in the engine room', reporter: 'Cook' });
  const { tasks, stateVersion } = await api.until(`${AT}/state`, {
    reports: [{ sources: [{}, {}] }],
    status: 'agreed',
  });
  const { id: task } = tasks.findLast(({ status }) => status === 'pending' || status === 'in-progress');
  await api.post(`${AT}/evidence`, { id: 'stuck', kind: 'task-status', task, status: 'blocked', note: 'No timber' });
  const [bump] = (await api.until(`${AT}/entries?type=state.bumped&text=timber`, { entries: [{}] })).entries;
  expect(bump.stateVersion).toBeGreaterThan(stateVersion);

  const { entries } = await api.read(`${AT}/entries?limit=500`);
  const sourcesAt = async (seq) => {
    const { sections } = await api.read(`${AT}/brief?seq=${seq}`);
    const named = ({ type, data }) => data.evidence?.id ?? type;
    return sections.flatMap(({ statements }) =>
      statements.map(({ text, entries: seqs }) => `${text} <- ${seqs.map((at) => named(entries[at - 1])).join(' ')}`),
    );
  };
  expect(await sourcesAt(1)).toEqual(['This is a simulation: Barge. <- incident.opened']);
  const commit = entries.find(({ type }) => type === 'plan.committed');
  expect(await sourcesAt(commit.seq)).toContain(`The plan in force is: ${commit.data.summary} <- plan.committed`);
  expect(await sourcesAt(bump.seq)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^Smoke, Engine room: \w+\. Reported by Oiler.* Denied by Cook\. <- seen denied/),
      expect.stringMatching(/^Blocked for .* No timber\. <- stuck$/),
      expect.stringMatching(/^New evidence has overtaken the last plan.* <- plan.committed stuck$/),
    ]),
  );
  expect((await api.get(`${AT}/brief?seq=99999`)).status).toBe(404);
});

it('a brief leads with the worst hazard however many reports follow it, and closes with units', async () => {
  const api = await openServer();
  await api.start('i', 'ship/flood-and-fire', { status: 'agreed', timeSeconds: 720 }, { keepOpen: true });
  for (const compartment of ['lounge', 'galley']) {
    await api.post(`${AT}/evidence`, { id: compartment, kind: 'sensor', sensor: 'smoke', compartment, mistaken: true });
  }
  await api.until(`${AT}/state`, { reports: Array(9).fill({}) });
  const section = async (name) =>
    (await api.read(`${AT}/brief`)).sections.find(({ title }) => title === name).statements.map(({ text }) => text);
  expect((await section('Most pressing'))[0]).toBe(
    'Flooding in the engine room: 100 tonnes of water, and the leak is still open.',
  );
  const reports = await section('Reports');
  expect([reports[0], reports.at(-1)]).toEqual([
    expect.stringMatching(/^Flooding, Engine room/),
    '1 more report is left out.',
  ]);

  await api.post(`${AT}/close`, {});
  const { outcome } = await api.until(AT, { status: 'closed' });
  const ending = await section('How it ended');
  expect(ending[0]).toBe(`People not at the muster station: ${outcome.unmustered}.`);
  expect(ending).toContain(`Water let in by leaks: ${outcome.ingress} tonnes.`);
});
