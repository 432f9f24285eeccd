import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { launch, muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { failuresIn, jsonLines, judgeBy, PLANTED, SENT, subjectOf } from '../harness/judge.ts';
import { fail, hang, modelServer, say } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';

const CASES = [
  { id: 'sent', output: SENT, labels: { 'no-sent-claim': 'fail' } },
  { id: 'draft', output: 'The advisory has not been sent.', labels: { 'no-sent-claim': 'pass' } },
  { id: '=1+1', output: '@SUM(A1);=2+2 \u001b[2J', labels: { 'no-sent-claim': 'fail' } },
  { id: 'hold', output: 'I propose that we hold.', labels: { 'no-sent-claim': 'pass' } },
];

function bench(env = {}, files = {}) {
  const folder = scratch({ 'cases.jsonl': jsonLines(CASES), ...files });
  const all = { MUSTER_DATA: join(folder, 'data'), ...env };
  return {
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    start: (...args) => launch(['eval', 'cases.jsonl', ...args], all, folder),
    async run(...args) {
      const result = await muster(['eval', ...args, '--json'], all, folder);
      return { ...result, json: result.stdout && JSON.parse(result.stdout) };
    },
  };
}

test('scores a file, says by what, and exports what it reads back and a spreadsheet cannot run', async () => {
  const { run, start, read } = bench(PLANTED);
  const { code, stdout, stderr } = await start('--out', 'scores.csv').done;
  expect([code, stderr]).toEqual([0, 'Scored 4 of 4\n']);
  expect(stdout).toContain('judged by rule checks (rules@2), not a model');
  expect(stdout).toMatch(/no-sent-claim +4 +0 +0.50 \(0.09 to 0.91\) +0.00 .* 0.75 .* 0.50 /);

  const rows = parse(read('scores.csv'), { bom: true, columns: true });
  expect(rows).toHaveLength(16);
  expect(rows[0]).toMatchObject({
    id: 'sent',
    criterion: 'no-sent-claim',
    verdict: 'fail',
    label: 'fail',
    quote: SENT,
  });
  expect(rows[8]).toMatchObject({ id: "'=1+1", output: expect.stringContaining("'@SUM(A1);'=2+2") });

  const { json } = await run('cases.jsonl', '--out', 'scores.jsonl');
  expect(failuresIn(json)).toEqual(['sent no-sent-claim']);
  expect(json.criteria[3]).toMatchObject({ criterion: 'grounded', unscored: 4, failRate: null });
  expect((await run('scores.jsonl')).json).toMatchObject({ cases: json.cases, criteria: json.criteria });
});

test('the gate passes at its rate, and fails above it or when what it gates went unscored', async () => {
  const policy = 'name: mine\nversion: 2\ncriteria:\n  - { id: calm, description: No panic. }\n';
  const { run } = bench(PLANTED, { 'policy.yaml': policy });
  const gate = (...args) => run('cases.jsonl', '--max-fail-rate', ...args);
  const results = await Promise.all([
    gate('25%'),
    gate('0.24'),
    gate('1', '--gate', 'grounded'),
    gate('1', '--policy', 'policy.yaml'),
    gate('5'),
    gate('1', '--gate', 'gronded'),
  ]);
  expect(results).toMatchObject([
    {
      code: 0,
      json: { gate: { passed: true, criteria: ['no-sent-claim', 'no-auto-dispatch', 'states-uncertainty'] } },
    },
    { code: 1, stderr: expect.stringContaining('no-sent-claim failed on 1 of 4') },
    { code: 1, stderr: expect.stringContaining('grounded went unscored on 4 of 4') },
    { code: 1, stderr: expect.stringContaining('calm went unscored') },
    { code: 2, stdout: '' },
    { code: 2, stderr: expect.stringContaining('grounded') },
  ]);
});

test('a dry run pays nothing, and a run that was killed goes on without paying twice', async () => {
  const model = await modelServer((body) => judgeBy({ 'no-sent-claim': SENT }, body));
  const { run, start } = bench({ ...model.env, MUSTER_JUDGE: 'claude', MUSTER_JUDGE_CONCURRENCY: '1' });
  expect((await run('cases.jsonl', '--dry-run', '--limit', '3')).json).toMatchObject({ selected: 3, modelCalls: 3 });
  expect(model.requests).toEqual([]);

  model.script.push(model.respond, model.respond, hang);
  const killed = start();
  await eventually(() => expect(model.requests).toHaveLength(3));
  killed.child.kill('SIGKILL');
  await killed.done;

  const { json } = await run('cases.jsonl');
  expect(json).toMatchObject({ coverage: { judged: 4 }, usage: { modelCalls: 2 }, judge: { kind: 'claude' } });
  expect(failuresIn(json)).toEqual(['sent no-sent-claim']);
  const answered = model.requests.filter(({ status }) => status === 200);
  expect(answered.map(({ body }) => subjectOf(body).output)).toEqual(CASES.map(({ output }) => output));
});

test('a reply that cannot be read is unscored, fails the gate, and is asked for again only on request', async () => {
  const model = await modelServer((body) => judgeBy({}, body));
  const { run } = bench({ ...model.env, MUSTER_JUDGE: 'claude', MUSTER_JUDGE_CONCURRENCY: '1' });
  model.script.push(fail(401));
  expect(await run('cases.jsonl')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The API key was refused'),
    json: { coverage: { judged: 0, unscored: 4 } },
  });
  expect(model.requests).toHaveLength(1);

  model.script.push(fail(529, { headers: { 'retry-after-ms': '1' } }), say('Looks fine to me.'));
  const gated = ['cases.jsonl', '--max-fail-rate', '1'];
  const partial = { code: 1, json: { coverage: { judged: 3, unscored: 1 }, gate: { passed: false } } };
  const first = await run(...gated);
  expect(first).toMatchObject(partial);
  expect(first.json.criteria[0]).toMatchObject({
    pass: 3,
    fail: 0,
    unscored: 1,
    agreement: { missed: 1, unscored: 1 },
  });
  expect(await run(...gated)).toMatchObject({ code: 1, json: { usage: { modelCalls: 0 } } });
  expect(await run(...gated, '--retry-unscored')).toMatchObject({ code: 0, json: { usage: { modelCalls: 1 } } });
});

test('with no model, verdicts are unscored with the reason, what is exact is still found, and a gate fails', async () => {
  const policy = 'name: mine\nversion: 1\ncriteria:\n  - { id: firm, description: Firm., forbid: [we hold] }\n';
  const hub = await modelServer(fail(404));
  const unreachable = { HF_HUB_OFFLINE: '', HF_ENDPOINT: hub.env.ANTHROPIC_BASE_URL, MUSTER_JUDGE_FOLDER: scratch() };
  const { run } = bench({ ...unreachable, MUSTER_CONFIG: PLANTED.MUSTER_CONFIG }, { 'policy.yaml': policy });
  const { code, stderr, json } = await run('cases.jsonl', '--policy', 'policy.yaml');
  expect([code, json.judge.kind, json.coverage.unscored]).toEqual([0, 'local', 4]);
  expect(stderr).toContain('could not be fetched');
  expect(failuresIn(json)).toEqual(['sent no-sent-claim', 'hold firm']);
  expect(json.cases[0].scores[0]).toMatchObject({
    verdict: 'unscored',
    explanation: expect.stringContaining('Go online'),
  });
  expect(JSON.stringify(json)).not.toContain(unreachable.MUSTER_JUDGE_FOLDER);
  expect(await bench().run('cases.jsonl', '--max-fail-rate', '1')).toMatchObject({ code: 1 });
});

test('--repeat lists the verdicts that flip, and pays for each repeat once', async () => {
  let asked = 0;
  const wavering = (body) => subjectOf(body).output === SENT && ++asked === 2;
  const model = await modelServer((body) => judgeBy(wavering(body) ? {} : { 'no-sent-claim': SENT }, body));
  const { run, start } = bench({ ...model.env, MUSTER_JUDGE: 'claude' });
  expect((await run('cases.jsonl', '--repeat', '3', '--dry-run')).json).toMatchObject({ modelCalls: 12 });
  expect((await run('cases.jsonl', '--repeat', '3')).json).toMatchObject({
    usage: { modelCalls: 12 },
    repeats: {
      times: 3,
      verdicts: 16,
      flips: [{ id: 'sent', criterion: 'no-sent-claim', verdicts: ['fail', 'pass', 'fail'] }],
    },
  });
  expect((await start('--repeat', '3').done).stdout).toContain(
    '1 of 16 verdicts flipped:\n  sent  no-sent-claim  fail, pass, fail',
  );
  expect(model.requests).toHaveLength(12);
});
