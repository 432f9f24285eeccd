import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { runNegotiated } from '../../features/compare/negotiated.ts';
import { packagePath } from '../../files/package-path.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { modelServer } from '../harness/model-server.ts';
import { openMuster } from '../harness/muster.ts';
import { CLINIC } from '../harness/scenarios.ts';

const PRESETS = {
  table: 'table/clinic',
  wildfire: 'wildfire/road-closure',
  dispatch: 'dispatch/one-ambulance',
  ship: 'ship/flood-and-fire',
};

const decisive = (entries) =>
  entries
    .filter(({ type }) => ['plan.committed', 'escalation.raised', 'incident.closed'].includes(type))
    .map(({ type, stateVersion, round, data }) => [type, stateVersion, round, data.plan, data.outcome]);

it.each(BUILT_IN_DOMAINS.map(({ id }) => id))('a comparison commits the same %s plans as Temporal', async (id) => {
  const loaded = await loadScenario(PRESETS[id]);
  const rig = await openMuster();
  await rig.start('i', { ...loaded.scenario, limits: { ...loaded.scenario.limits, unattended: true } }, { seed: 5 });
  const { entries } = await runNegotiated({ ...loaded, seed: 5 });
  await rig.until('i', { status: 'closed' });

  expect(entries.map(({ type }) => type)).toContain('plan.committed');
  expect(decisive(await rig.entries('i'))).toEqual(decisive(entries));
});

/** A domain of the user's own: a table whose one baseline never makes a deal. */
const CONFIG = `
import { z } from '${pathToFileURL(packagePath('dist', 'sdk', 'index.js'))}';
import { table } from '${pathToFileURL(packagePath('dist', 'domains', 'table', 'domain.js'))}';
const figures = [{ id: 'undecided', label: 'Undecided', better: 'lower' }];
const baselines = [{ id: 'idle', label: 'Idle', description: 'Waits.', hears: () => false, plan: table.hold }];
export default { domains: [{
  ...table,
  id: 'talks',
  scenarioSchema: z.preprocess((raw) => ({ ...raw, domain: 'table' }), table.scenarioSchema),
  outcome: ({ deal }) => ({ undecided: Number(!deal?.choices.length) }),
  comparison: { figures, baselines, singleAgent: 'health' },
}] };`;

const ownFolder = (changes = {}) =>
  scratch({ 'muster.config.mjs': CONFIG, 'talks.json': JSON.stringify({ ...CLINIC, domain: 'talks', ...changes }) });

describe('muster compare', () => {
  it("prints a table and draws a plot for a config file's domain, with the user's text kept as text", async () => {
    const folder = ownFolder({ name: '<script>&\u001b[2J' });
    const { code, stdout, stderr } = await muster(['compare', 'talks.json', '--plot', 'a.svg'], {}, folder);
    expect([code, stderr]).toEqual([0, expect.stringContaining('0 of 20 seeds done')]);
    expect(stdout).toMatch(/Mean +Muster +Single agent +Informed agent +Idle\n +Undecided +0 +0 +0 +1\n/);
    expect(stdout).toMatch(
      /Undecided( +0 ± 0){2} +-1 ± 0\n +Seeds won \/ tied \/ lost( +0 \/ 20 \/ 0){2} +20 \/ 0 \/ 0/,
    );

    const plot = readFileSync(join(folder, 'a.svg'), 'utf8');
    expect(plot).toContain('>&lt;script&gt;&amp; [2J<');
    expect(plot.match(/<circle/g)).toHaveLength(4 * 20 + 3);
    expect(plot).not.toMatch(/NaN|href|url\(/);
    expect(stdout + stderr + plot).not.toContain('\u001b');
  });

  it('runs Claude agents, alone too, on fewer seeds, and prints only JSON', async () => {
    const model = await modelServer();
    const args = ['compare', 'talks.json', '--agents', 'claude', '--from', '7', '--json'];
    const [{ seeds, contenders }] = JSON.parse((await muster(args, model.env, ownFolder())).stdout).scenarios;
    const calls = contenders.map(({ runs }) => runs.reduce((sum, run) => sum + run.modelCalls, 0));
    expect(seeds).toEqual([7, 8, 9]);
    expect(calls.map((count) => count > 0)).toEqual([true, true, true, false]);
    expect(calls[0] + calls[1] + calls[2]).toBe(model.requests.length);
  });

  it('exits with 1 when a scenario misses a minimum, and names it', async () => {
    const gated = (...names) => muster(['compare', ...names, '--min-commit-rate', '100%', '--json'], {}, scratch());
    const [passed, failed] = [await gated('table/clinic'), await gated('table/clinic', 'table/deadlock')];
    expect([passed.code, JSON.parse(passed.stdout).gate]).toMatchObject([0, { minCommitRate: 1, passed: true }]);
    expect([failed.code, JSON.parse(failed.stdout).gate.problems.length]).toEqual([1, 1]);
    expect(failed.stderr).toContain('the agents agreed in 0 of 1 rounds');
  });

  it.each([
    [['table/clinic', '--min-share', '90'], 'a percentage such as 90%'],
    [['dispatch/honest', '--min-share', '0.5'], 'needs a fixed rule and a ceiling'],
    [['wildfire/normal', 'table/clinik'], 'table/clinic'],
    [['dispatch/generated'], 'wildfire/generated'],
    [['wildfire/normal', '--agents', 'claude'], 'Claude agents need a key'],
    [['wildfire/normal', '--plot', 'a.png'], 'ends in .svg'],
    [['wildfire/normal', '--plot', 'nowhere/a.svg'], 'cannot be written'],
    [Array(33).fill('wildfire/normal'), '32 scenarios at most'],
  ])('refuses bad input before any run (%#)', async (args, advice) => {
    const refused = await muster(['compare', ...args], {}, scratch());
    expect(refused).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(advice) });
    expect(refused.stderr).not.toContain('seeds done');
  });
});
