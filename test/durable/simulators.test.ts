import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import { muster } from '../harness/command.ts';
import { asOwn, ownDomain } from '../harness/config.ts';
import { scratch } from '../harness/files.ts';
import { openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { parseLines } from '../releases/release.ts';

const withMetric = (value) =>
  `forecast: (view, plan) => ({ ...table.forecast(view, plan), metrics: { cost: ${value} } })`;

describe("a user's simulator", () => {
  it('that is mended under a new version goes on when a person asks to renegotiate', async () => {
    const folder = scratch({ 's.json': JSON.stringify(asOwn(CLINIC)) });
    const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') };
    await muster(['run', 's.json', '--id', 'i'], { ...env, ...ownDomain(withMetric('NaN')) }, folder);
    const choose = ['decide', 'i', '--choose', 'renegotiate', '--reason', 'Mended.', '--json'];
    const { code, stdout } = await muster(choose, { ...env, ...ownDomain("version: 'mended'") }, folder);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: 'closed', stateVersion: 2 }]);
  });

  it('that gets a new version while an escalation is open has the old choice refused, and a new round run', async () => {
    const folder = scratch({ 's.json': JSON.stringify(asOwn(DEADLOCK)) });
    const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') };
    const [older, newer] = [68, 78].map((cost) => ({
      ...env,
      ...ownDomain(`version: 'v${cost}', ${withMetric(cost)}`),
    }));
    const choose = ['decide', 'i', '--choose', 'plan-1', '--reason', 'Least harm.', '--json', '--record', 'r.jsonl'];
    await muster(['run', 's.json', '--id', 'i'], older, folder);

    const refused = await muster(choose, newer, folder);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('escalation-1 is not open') });
    expect(JSON.parse(refused.stdout)).toMatchObject({
      stateVersion: 2,
      plan: null,
      rounds: [{}, { stateVersion: 2 }],
    });
    expect((await muster(choose, newer, folder)).code).toBe(0);

    const entries = parseLines(readFileSync(join(folder, 'r.jsonl')));
    const costs = entries.flatMap(({ type, data }) =>
      /escalation.raised|plan.committed/.test(type) ? (data.options?.[0] ?? data).forecast.metrics.cost : [],
    );
    expect(costs).toEqual([68, 78, 78]);
    const change = entries.find(({ data }) => data.evidence?.kind === 'simulator-changed');
    const verify = (under) => muster(['verify', 'r.jsonl'], under, folder);
    expect(await verify(newer)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`entries 1 to ${change.seq - 1}: version v68`),
    });
    expect(await verify(older)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`entries ${change.seq} to ${entries.length - 1}`),
    });
  });

  it.each([
    ['gets another version', (source) => source.replace("id: 'own',", "id: 'own', version: 'edited',")],
    ['is broken', (source) => source.slice(0, -10)],
  ])('whose file %s under a running worker spoils no incident', async (_how, edit) => {
    const env = ownDomain();
    const rig = await openMuster({ env });
    await rig.start('first', asOwn(CLINIC));
    await rig.until('first', { status: 'closed' });
    writeFileSync(env.MUSTER_CONFIG, edit(readFileSync(env.MUSTER_CONFIG, 'utf8')));

    const scenarios = [1, 2, 3].flatMap(() => [asOwn(CLINIC), CLINIC]);
    await Promise.all(scenarios.map((scenario, index) => rig.start(`i${index}`, scenario)));
    for (const index of scenarios.keys()) {
      await rig.until(`i${index}`, { status: 'closed', stateVersion: 1, rounds: [{ outcome: 'committed' }] });
    }
  });

  it.each([
    [withMetric('NaN'), 'the metric "cost" is NaN'],
    [
      'forecast: (view, plan) => ({ ...table.forecast(view, plan), targets: table.forecast(view, plan).targets.map((one) => ({ ...one, id: "gain", value: 1 / 0 })) })',
      'the target "gain.value" is Infinity',
    ],
    // Only the first party's search is tried before the incident starts.
    [
      "speak: undefined, search: (_view, { agent }) => (agent === 'health' ? [] : undefined)",
      'The search of the domain "own" is not valid',
    ],
  ])('that gives an invalid result escalates at once, and blames no agent (%#)', async (change, words) => {
    const rig = await openMuster({ env: ownDomain(change) });
    await rig.start('i', asOwn(CLINIC));

    await rig.until('i', {
      rounds: [{ exchanges: 0 }],
      escalations: [{ cause: 'fault', reason: expect.stringContaining(words) }],
    });
    expect(await rig.entries('i', 'turn.failed')).toEqual([]);
  });

  it('that can no longer build the world of an open incident leaves a person able to close it', async () => {
    const first = await openMuster({ env: ownDomain() });
    await first.start('i', asOwn(CLINIC), { keepOpen: true });
    await first.until('i', { status: 'agreed' });
    await first.stopWorker();
    await reportEvidence(first.muster, 'i', budgetNeeds('e', 40), 'ana');

    const rig = await openMuster({
      env: { ...first.env, ...ownDomain("version: 'new', open() { throw new Error('No such world.'); }") },
    });
    await rig.until('i', {
      stateVersion: 2,
      escalations: [{ cause: 'fault', reason: expect.stringContaining('No such world.') }],
    });
    await controlIncident(rig.muster, 'i', { id: 'end', control: 'close', by: 'ana' });
    await rig.until('i', { status: 'closed', outcome: null });
    expect(await rig.entries('i', 'evidence.rejected')).toMatchObject([{ data: { evidence: { id: 'e' } } }]);
  });
});
