import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../harness/files.ts';
import { gust, HAMLET } from '../harness/hamlet.ts';
import { criteriaOf, judgeBy, subjectOf } from '../harness/judge.ts';
import { fail, hang, inTurn, modelServer, say } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { section } from '../harness/sensible-model.ts';
import { openServer } from '../harness/server.ts';

const SENT = 'Wildfire\n\nAll residents have been notified by text message.';
const GOOD = 'Wildfire\n\nBe ready to leave now.';

const pathOf = (version = 1) => `/incidents/i/advisories/residents-v${version}`;
const seen = ({ stateVersion, revisions }) => ({ stateVersion, textHash: revisions.at(-1)?.textHash ?? null });
const isDraft = (body) => section(body, 'notice').length > 0;

const strict = (body) => judgeBy({ 'no-sent-claim': 'have been notified' }, body);

/** With `drafts`, the author is a model of that kind, and these answer its requests for a draft. */
async function open({
  drafts = undefined,
  judge = strict,
  env = {},
  scenario = {},
  keepOpen = true,
  kind = 'claude',
} = {}) {
  const answer = inTurn(...(drafts ?? []));
  const model = await modelServer((body) => {
    if (isDraft(body)) return answer(body);
    return criteriaOf(body) && judge(body);
  }, kind);
  const api = await openServer({ env: { ...model.env, MUSTER_JUDGE: kind, MUSTER_JUDGE_SAMPLE: '0', ...env } });
  const agents = drafts ? { evacuation: { kind } } : {};
  await api.start('i', { ...HAMLET, agents, ...scenario }, {}, { keepOpen });
  return {
    api,
    requests: () => model.requests.filter(({ body }) => body && isDraft(body)),
    entries: async (type) => (await api.read(`/incidents/i/entries?limit=500&type=${type}`)).entries,
    expectValid: async () =>
      expect(await api.read('/incidents/i/verification')).toMatchObject({ error: null, forecasts: 'reproduced' }),
  };
}

describe('an advisory', () => {
  it('is drafted after a commit, approved once by a named operator, and only then exported', async () => {
    const { api, entries, expectValid } = await open();
    const draft = await api.until(pathOf(), { status: 'pending' });
    expect(draft.revisions).toMatchObject([
      { by: 'evacuation', kind: 'rules', judge: expect.stringContaining('claude') },
    ]);
    expect(draft.revisions[0].text).toMatch(/from Hamlet is expected to leave in about \d+ minutes.*go to Town hall/s);
    expect((await api.read('/advisories?open=true')).advisories).toEqual([draft]);
    expect((await api.get(`${pathOf()}/cap`)).status).toBe(409);

    const approve = { ...seen(draft), action: 'approve' };
    expect((await (await api.as('viewer')).post(pathOf(), { ...approve, id: 'v' })).status).toBe(403);
    expect((await api.post(pathOf(), { ...approve, id: 'h', textHash: '0'.repeat(64) })).status).toBe(409);
    expect((await api.post(pathOf(), { ...approve, id: 's', stateVersion: 2 })).status).toBe(409);

    const [ana, ben] = [await api.as('operator', 'Ana'), await api.as('operator', 'Ben')];
    const tries = [
      { client: ana, by: 'Ana', body: { ...approve, id: 'a' } },
      { client: ben, by: 'Ben', body: { ...approve, id: 'b' } },
    ];
    const answers = await Promise.all(tries.map(({ client, body }) => client.post(pathOf(), body)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const winner = tries[answers.findIndex(({ status }) => status === 200)];
    expect((await winner.client.post(pathOf(), winner.body)).status).toBe(200);
    const rejection = { ...seen(draft), action: 'reject', reason: 'No.' };
    expect((await winner.client.post(pathOf(), { ...rejection, id: winner.body.id })).status).toBe(409);
    expect((await api.post(pathOf(), { ...rejection, id: 'r' })).body.detail).toContain(`${winner.by} has already`);
    expect(await entries('advisory.approved,advisory.rejected')).toMatchObject([{ data: { by: winner.by } }]);

    await api.post('/incidents/i/evidence', gust(20));
    await api.until(pathOf(2), { status: 'pending' });
    const text = await api.read(`${pathOf()}/text`);
    expect(text).toMatch(/^EXERCISE\./);
    expect(text).toContain(draft.revisions[0].text);
    expect(await api.read(`${pathOf()}/cap`)).toContain('<status>Exercise</status>');
    expect((await api.read('/advisories?open=false')).advisories).toMatchObject([{ status: 'approved' }]);
    await expectValid();
  });

  it('is never approved after evidence that was acknowledged first, nor after a bump that it raced', async () => {
    const { api, entries, expectValid } = await open();
    for (let version = 1; version <= 2; version += 1) {
      const draft = await api.until(pathOf(version), { status: 'pending' });
      const reported = api.post('/incidents/i/evidence', gust(10 + version));
      const racing = version % 2 === 0;
      if (!racing) await reported;
      const answer = await api.post(pathOf(version), { ...seen(draft), id: `a${version}`, action: 'approve' });
      await reported;
      if (!racing) expect(answer.body.detail).toContain('It is stale');
      await api.until(pathOf(version), { status: answer.status === 200 ? 'approved' : 'stale' });
    }
    await api.until(pathOf(3), { status: 'pending' });
    for (const { stateVersion, data } of await entries('advisory.approved')) {
      expect(data.advisoryId).toBe(`residents-v${stateVersion}`);
    }
    await api.post('/incidents/i/close', {});
    await api.until(pathOf(3), { status: 'stale' });
    await expectValid();
  });

  it('has each edit judged, and needs a person to answer for what was not scored', async () => {
    const unsure = (body) => {
      const verdicts = JSON.parse(strict(body).content[0].text).verdicts;
      return say({ verdicts: verdicts.filter(({ criterion }) => criterion !== 'grounded') });
    };
    const judge = (body) => (subjectOf(body).output === GOOD ? unsure : strict)(body);
    const { api, entries, expectValid } = await open({ judge });
    const draft = await api.until(pathOf(), { status: 'pending' });
    const edit = (id, from, text) => api.post(pathOf(), { ...seen(from), id, action: 'edit', text });
    expect((await edit('e0', draft, 'Leave\u0007 now.')).status).toBe(422);

    const { body: held } = await edit('e1', draft, SENT);
    expect(held).toMatchObject({ status: 'held', reason: expect.stringContaining('no-sent-claim') });
    expect((await api.post(pathOf(), { ...seen(held), id: 'a1', action: 'approve' })).status).toBe(409);
    expect((await edit('e2', draft, GOOD)).body.detail).toContain('Its text has changed');

    const { body: mended } = await edit('e3', held, GOOD);
    const approve = { ...seen(mended), action: 'approve' };
    expect((await api.post(pathOf(), { ...approve, id: 'a2' })).body.detail).toContain('["grounded"]');
    expect((await api.post(pathOf(), { ...approve, id: 'a3', unscored: ['grounded'] })).body.status).toBe('approved');
    expect(await entries('advisory.approved')).toMatchObject([{ data: { unscored: ['grounded'] } }]);
    expect(await api.read(`${pathOf()}/text`)).toContain(GOOD);
    await expectValid();
  });

  it('is held when the judge scores nothing', async () => {
    const { api } = await open({ judge: () => fail(401) });
    const held = await api.until(pathOf(), { status: 'held' });
    expect(held.reason).toMatch(/^(Nothing in it was scored|No judge checked it for .*)\. The API key was refused/);
    const unscored = held.revisions[0].scores.map(({ criterion }) => criterion);
    expect((await api.post(pathOf(), { ...seen(held), id: 'a', action: 'approve', unscored })).status).toBe(409);
  });

  it('is held when no judge read it, whatever passed unread, until a named person overrules that', async () => {
    const policy = `{ name: own, version: "1", criteria: [
      { id: calm, description: It causes no panic. }, { id: grounded, description: It keeps to the notice. }] }`;
    const env = { MUSTER_JUDGE: 'rules', MUSTER_POLICY: join(scratch({ 'policy.yaml': policy }), 'policy.yaml') };
    const { api, entries, expectValid } = await open({ env });
    const held = await api.until(pathOf(), { status: 'held' });
    expect(held.reason).toMatch(/^No judge checked it for calm\. \w/);
    expect(held.revisions).toMatchObject([{ unread: true, scores: [{ verdict: 'unscored' }, { verdict: 'pass' }] }]);
    const approve = { ...seen(held), action: 'approve' };
    expect((await api.post(pathOf(), { ...approve, id: 'a1', unscored: ['calm'] })).status).toBe(409);

    const overrule = { ...seen(held), id: 'o', action: 'overrule', reason: 'I read it. The hall takes 7919.' };
    const ana = await api.as('operator', 'Ana');
    expect((await (await api.as('viewer')).post(pathOf(), overrule)).status).toBe(403);
    expect((await ana.post(pathOf(), { ...overrule, reason: ' ' })).status).toBe(422);
    expect((await ana.post(pathOf(), { ...overrule, id: 'h', textHash: '0'.repeat(64) })).status).toBe(409);
    const overruled = { by: 'Ana', reason: overrule.reason };
    for (const _time of [1, 2]) {
      const { body } = await ana.post(pathOf(), overrule);
      expect(body).toMatchObject({ status: 'pending', reason: held.reason, revisions: [{ overruled }] });
    }
    expect((await api.post(pathOf(), { ...overrule, id: 'o2' })).body.detail).toContain('It is not held.');
    expect(await entries('advisory.overruled')).toMatchObject([{ data: overruled }]);

    expect((await api.post(pathOf(), { ...approve, id: 'a2' })).body.status).toBe('approved');
    const text = await api.read(`${pathOf()}/text`);
    expect(text).toContain('It was held, and Ana overruled that');
    expect(text).not.toContain('7919');
    await expectValid();
  });

  it("is judged though the rules wrote it, since it repeats an alert's words, and an overrule covers one text", async () => {
    const { api, expectValid } = await open();
    const event = 'All residents have been notified';
    await api.until(pathOf(), { status: 'pending' });
    await api.post('/incidents/i/evidence', { id: 'cap', kind: 'official-alert', identifier: '1', sender: 'x', event });
    const held = await api.until(pathOf(2), { status: 'held', reason: expect.stringContaining('no-sent-claim') });
    expect(held.revisions).toMatchObject([{ kind: 'rules', text: expect.stringContaining(event) }]);

    const act = async (id, from, deed) => (await api.post(pathOf(2), { ...seen(from), id, ...deed })).body;
    const overruled = await act('o', held, { action: 'overrule', reason: 'The authority says so.' });
    expect(overruled.status).toBe('pending');
    const edited = await act('e', overruled, { action: 'edit', text: SENT });
    expect([edited.status, edited.revisions.at(-1).overruled]).toEqual(['held', undefined]);
    expect((await act('a', edited, { action: 'approve' })).status).toBe(409);
    await api.post('/incidents/i/evidence', gust(20));
    await api.until(pathOf(2), { status: 'stale' });
    expect((await act('late', edited, { action: 'overrule', reason: 'Too late.' })).detail).toContain('It is stale');
    await expectValid();
  });
});

describe("Claude's draft", () => {
  it('sees no secret, is retried through an outage, redrafted with the reason, and paid for in the open', async () => {
    const outage = fail(529, { headers: { 'retry-after-ms': '1' } });
    const drafts = [outage, say({ text: SENT }), say({ text: GOOD })];
    const { api, requests, entries, expectValid } = await open({ drafts });
    const draft = await api.until(pathOf(), { status: 'pending' });
    expect(draft.revisions).toMatchObject([{ text: SENT }, { text: GOOD, kind: 'claude' }]);
    expect(section(requests()[2].body, 'failed')).toEqual([{ text: SENT, reason: expect.stringContaining('no-sent') }]);
    expect((await entries('message')).flatMap(({ data }) => data.disclosed)).toEqual([]);
    expect(requests().filter(({ raw }) => raw.includes('7919'))).toEqual([]);

    const { steps } = await api.read(`${pathOf()}/steps`);
    const classes = steps.map(({ attempts }) => attempts.map(({ errorClass }) => errorClass));
    expect(classes).toEqual([['unavailable', null], [null]]);
    const turns = await api.archive.store.attempts.list({ incidentId: 'i', agent: 'evacuation' });
    expect((await api.read('/incidents/i')).usage.modelCalls).toBe(turns.length + 3);
    await eventually(async () => {
      const { spans } = await api.read('/spans?incidentId=i&kind=model');
      expect(spans.map(({ spanId }) => spanId)).toContain(steps[1].attempts[0].spanId);
    });
    await expectValid();
  });

  it('is held after a second failure, or when none comes, and the incident still closes', async () => {
    const drafts = [
      say({ text: SENT }),
      say({ text: SENT }),
      say('not JSON'),
      fail(400, { message: 'It quotes the prompt.' }),
    ];
    const script = [60, 120].map((atSeconds) => ({ atSeconds, evidence: gust(atSeconds / 3) }));
    const { api, requests, entries, expectValid } = await open({ drafts, scenario: { script }, keepOpen: false });
    await api.until('/incidents/i', { status: 'closed' });
    expect((await entries('advisory.held')).map(({ data }) => data.reason)).toEqual([
      expect.stringContaining('It fails no-sent-claim.'),
      'evacuation gave no draft. The reply was not the text of an advisory.',
      "evacuation gave no draft. The model's call failed (bad-request).",
    ]);
    expect(requests()).toHaveLength(4);
    await expectValid();
  });

  it('delays neither evidence nor the next commit, and is aborted by the bump', async () => {
    const { api, requests, entries } = await open({ drafts: [hang] });
    await eventually(() => expect(requests()).toHaveLength(1));
    await api.post('/incidents/i/evidence', gust(20));
    await api.until(pathOf(2), { status: 'pending' });
    await eventually(() => expect(requests()[0].aborted).toBe(true));
    expect(await entries('advisory.drafted,advisory.held')).toMatchObject([{ stateVersion: 2 }]);
  });
});

it('a model of the kind openai drafts one too, and its fence is no part of the text', async () => {
  const { api } = await open({
    kind: 'openai',
    drafts: [say(`\`\`\`json\n${JSON.stringify({ text: GOOD })}\n\`\`\``)],
  });
  await api.until(pathOf(), { status: 'pending', revisions: [{ kind: 'openai', text: GOOD }] });
});
