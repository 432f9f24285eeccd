import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { readPrices } from '../../features/health/prices.ts';
import { openArchive } from '../../features/index.ts';
import { packagePath } from '../../files/package-path.ts';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import { readMetrics } from '../../service/process/metrics.ts';
import { work } from '../../service/process/work.ts';
import { heldAgent, oddOneOut } from '../harness/agents.ts';
import { scratch } from '../harness/files.ts';
import { scrape } from '../harness/metrics.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { otlpReceiver } from '../harness/otlp-receiver.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';

async function anotherProcess(env) {
  const archive = await openArchive(env);
  onTestFinished(() => archive.store.close());
  return archive;
}

const totals = (series) => Object.entries(series).filter(([name]) => /_total|_count/.test(name));

describe('counters', () => {
  it('agree with the record for two workers, a repeated write, another process and a collector', async () => {
    const collector = await otlpReceiver();
    const stutterer = oddOneOut('health', async (...given) => {
      const step = await rulesAgent.step(...given);
      return { ...step, messages: [...step.messages, ...step.messages.slice(0, 1)] };
    });
    const agents = { rules: stutterer };
    const rig = await openMuster({ agents, env: { ...collector.env, OTEL_METRIC_EXPORT_INTERVAL: '200' } });
    const second = await work(rig.muster, { agents });
    const script = [{ after: { round: 1, exchange: 2 }, evidence: budgetNeeds('e', 44) }];
    await rig.start('i', { ...CLINIC, script });
    await rig.until('i', { status: 'closed' });
    await Promise.all([second.stop(), rig.stopWorker()]);
    await rig.muster.telemetry.flush();

    const [voided] = await rig.entries('i', 'acceptances.voided');
    const dropped = await rig.entries('i', 'message.dropped');
    expect(Math.min(dropped.length, voided.data.acceptances.length)).toBeGreaterThan(0);
    const series = await scrape(rig.muster);
    expect(series).toMatchObject({
      'muster_rounds_total{outcome="voided"}': 1,
      'muster_rounds_total{outcome="committed"}': 1,
      'muster_time_to_agreement_seconds_bucket{basis="agreement",le="+Inf"}': 1,
      'muster_dropped_messages_total{reason="repeated"}': dropped.length,
      muster_voided_acceptances_total: voided.data.acceptances.length,
    });
    const [opened, committed] = await rig.entries('i', 'incident.opened', 'plan.committed');
    const seconds = (Date.parse(committed.at) - Date.parse(opened.at)) / 1000;
    expect(series['muster_time_to_agreement_seconds_sum{basis="agreement"}']).toBe(seconds);

    // A closed record has no place for a dropped message, so a round is opened in another.
    await rig.start('j', CLINIC);
    const { records } = rig.muster.store;
    const { writer } = await records.requireTip('j');
    await records.append('j', {
      id: 'start',
      writer: { role: 'incident', ...writer },
      drafts: (await rig.entries('i', 'round.started')).slice(0, 1),
    });
    const late = { ...dropped[0], data: { ...dropped[0].data, reason: 'late' } };
    const batch = { id: 'twice', writer: { role: 'round', epoch: writer.epoch, round: 1 }, drafts: [late] };
    await records.append('j', batch);
    await records.append('j', batch);
    const elsewhere = await scrape(await anotherProcess(rig.env));
    expect(elsewhere['muster_dropped_messages_total{reason="late"}']).toBe(1);
    expect(totals(elsewhere)).toEqual(expect.arrayContaining(totals(series)));

    await eventually(() =>
      expect(collector.metrics).toEqual(
        expect.arrayContaining([
          { name: 'muster_dropped_messages_total', labels: { reason: 'late' }, value: 1 },
          { name: 'muster_round_duration_seconds', labels: { outcome: 'committed' }, value: 1 },
        ]),
      ),
    );
  });

  it('keep their labels bounded, and lose no count by it', async () => {
    const archive = await anotherProcess({ MUSTER_DATA: scratch() });
    const name = 'muster_failed_turns_total';
    const counts = Array.from({ length: 500 }, (_, n) => ({ name, labels: { agent: `unit "${n}"` }, value: 1 }));
    await archive.store.counters.add(counts);

    const series = Object.entries(await scrape(archive)).filter(([key]) => key.startsWith(name));
    expect(series).toHaveLength(201);
    expect(series).toContainEqual([`${name}{agent="other"}`, 300]);
  });
});

describe('gauges', () => {
  it('age a silent round, an escalation and the want of a plan, but not a pause', async () => {
    const held = heldAgent();
    const rig = await openMuster({ agents: { rules: held } });
    const inAnHour = async () => {
      const samples = await readMetrics(rig.muster, Date.now() + 3_600_000);
      return samples.filter(({ name, value }) => name.endsWith('_seconds') && value >= 3_600).map(({ name }) => name);
    };
    await rig.start('i', DEADLOCK, { keepOpen: true });
    await eventually(() => expect(held.waiting).toHaveLength(2));
    expect(await scrape(rig.muster)).toMatchObject({
      muster_oldest_stuck_round_age_seconds: 0,
      'muster_open_incidents{status="negotiating"}': 1,
    });
    expect(await inAnHour()).toEqual([
      'muster_oldest_stuck_round_age_seconds',
      'muster_longest_time_without_plan_seconds',
    ]);

    await controlIncident(rig.muster, 'i', { id: 'p', control: 'pause', by: 'operator' });
    await rig.until('i', { paused: true });
    expect(await inAnHour()).toEqual([]);

    await controlIncident(rig.muster, 'i', { id: 'r', control: 'resume', by: 'operator' });
    held.release();
    await rig.until('i', { status: 'awaiting-human' });
    await rig.judged('i');
    expect(await inAnHour()).toEqual([
      'muster_oldest_open_escalation_age_seconds',
      'muster_longest_time_without_plan_seconds',
    ]);

    for (const party of ['budget', 'health']) {
      await reportEvidence(rig.muster, 'i', { ...budgetNeeds(party, 10), party }, 'operator');
    }
    await rig.until('i', { status: 'agreed', stateVersion: 3 });
    await rig.judged('i');
    expect(await inAnHour()).toEqual([]);
  });

  it('price tokens by a table that can be edited, and say what has no price', async () => {
    const archive = await anotherProcess({ MUSTER_DATA: scratch() });
    const spent = (model, type) => ({ name: 'muster_tokens_total', labels: { model, type }, value: 2_000_000 });
    await archive.store.counters.add([spent('claude-haiku-4-9', 'output'), spent('other-model', 'cache_read')]);
    const cost = (model) => `muster_estimated_cost_usd{model="${model}"}`;
    expect(await scrape(archive)).toMatchObject({ [cost('claude-haiku-4-9')]: 10, muster_unpriced_tokens: 2_000_000 });

    const file = join(archive.settings.dataFolder, 'prices.yaml');
    writeFileSync(
      file,
      'claude: { input: 9, output: 9 }\nClaude-Haiku: { input: 1, output: 2 }\nother: { input: 4, output: 8 }',
    );
    expect(await scrape(archive)).toMatchObject({ [cost('claude-haiku-4-9')]: 4, [cost('other-model')]: 8 });

    writeFileSync(file, 'claude: { input: cheap, output: 9 }');
    expect((await readPrices(archive.settings)).problem).toContain('claude.input');
    expect(await scrape(archive)).toMatchObject({ muster_unpriced_tokens: 4_000_000 });
  });
});

it('emits every metric that the alerts, the dashboard and the docs name', async () => {
  const files = ['otel/alerts.yaml', 'otel/dashboard.json', 'docs/telemetry.md', 'docs/runbook.md'];
  const named = new Set(files.flatMap((file) => readFileSync(packagePath(file), 'utf8').match(/\bmuster_[a-z_]+/g)));
  const series = await scrape(await anotherProcess({ MUSTER_DATA: scratch() }));
  const emitted = Object.keys(series).map((name) => name.replace(/{.*/, ''));

  expect(named.size).toBeGreaterThan(15);
  expect([...named].filter((name) => !emitted.includes(name) && !emitted.includes(`${name}_bucket`))).toEqual([]);
});
