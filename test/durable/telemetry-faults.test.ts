import { afterEach, describe, expect, it, vi } from 'vitest';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { flushFaults, reportFault } from '../../otel/faults.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { heldAgent, oddOneOut } from '../harness/agents.ts';
import { scrape } from '../harness/metrics.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { otlpReceiver } from '../harness/otlp-receiver.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { sentryReceiver } from '../harness/sentry-receiver.ts';

process.env.OTEL_BSP_SCHEDULE_DELAY = '50';
afterEach(() => vi.unstubAllEnvs());

async function watchedBySentry(options = {}) {
  const sentry = await sentryReceiver(options);
  vi.stubEnv('SENTRY_DSN', sentry.dsn);
  return sentry;
}

describe('Sentry', () => {
  it('hears once of a step that ran out of attempts, and nothing that leaves quotes the error', async () => {
    const [sentry, collector] = [await watchedBySentry(), await otlpReceiver()];
    vi.stubEnv('ANTHROPIC_API_KEY', 'key-of-no-known-shape');
    const broken = oddOneOut('budget', async (view, ...rest) => {
      if (view.exchange > 1) return rulesAgent.step(view, ...rest);
      throw new Error('Choked on okapi with key-of-no-known-shape\n    at okapi (okapi.js:1:1)');
    });
    const rig = await openMuster({ agents: { rules: broken }, env: collector.env });
    await rig.start('i', { ...CLINIC, limits: { stepAttempts: 3 } });
    await rig.until('i', { status: 'closed' });
    await eventually(() => expect(collector.spans.map(({ name }) => name)).toContain('RunWorkflow:incident'));
    await eventually(() => expect(sentry.events).not.toEqual([]));
    await Promise.all([flushFaults(), rig.muster.telemetry.flush()]);

    const turn = (await rig.muster.store.spans.turns('i', 1)).find(({ status }) => status === 'error');
    expect(turn).toMatchObject({ agent: 'budget', errorClass: 'agent-error' });
    expect(sentry.events).toMatchObject([
      { tags: { incident: 'i', round: 1, trace_id: turn.traceId, agent: 'budget', error_class: 'agent-error' } },
    ]);
    expect(sentry.events[0].exception.values[0].stacktrace.frames.length).toBeGreaterThan(0);
    expect(collector.spans.filter(({ failed, name }) => failed && name === 'RunActivity:takeStep')).toHaveLength(3);
    expect(sentry.raw + collector.raw).not.toMatch(/okapi|no-known-shape/);
    expect(turn.detail).toContain('Choked on okapi with [secret]');

    const labels = '{activity="takeStep",agent="budget",error_class="agent-error"}';
    expect(await scrape(rig.muster)).toMatchObject({
      [`muster_failed_attempts_total${labels}`]: 3,
      [`muster_exhausted_retries_total${labels}`]: 1,
      'muster_failed_turns_total{agent="budget",error_class="agent-error"}': 1,
    });
  });

  it('hears once of an unforeseen failure that a retry then mends', async () => {
    const sentry = await watchedBySentry();
    const rig = await openMuster();
    const fail = async () => Promise.reject(new Error('disk full'));
    vi.spyOn(rig.muster.store.records, 'append').mockImplementationOnce(fail).mockImplementationOnce(fail);
    await rig.start('i', CLINIC);
    await rig.until('i', { status: 'closed' });
    await eventually(() => expect(sentry.events).not.toEqual([]));
    await flushFaults();
    expect(sentry.events).toMatchObject([{ tags: { incident: 'i', activity: 'writeRecord', error_class: 'fault' } }]);
  });

  it('hears once of a workflow that throws', async () => {
    const sentry = await watchedBySentry();
    const { client, taskQueue } = (await openMuster()).muster;
    const round = await client.workflow.start('round', { args: [{}], workflowId: `${taskQueue}/i/round-4`, taskQueue });
    await expect(round.result()).rejects.toThrow('failed');
    await eventually(() => expect(sentry.events).not.toEqual([]));
    await flushFaults();
    expect(sentry.events).toMatchObject([{ tags: { incident: 'i', round: 4 } }]);
  });

  it('hears nothing of a cancellation, a shutdown or an escalation', async () => {
    const sentry = await watchedBySentry();
    const held = heldAgent();
    const rig = await openMuster({ agents: { rules: held } });
    await rig.start('i', DEADLOCK);
    await eventually(() => expect(held.waiting).toHaveLength(2));
    await reportEvidence(rig.muster, 'i', budgetNeeds('e', 96), 'operator');
    await eventually(() => expect(held.waiting).toHaveLength(4));
    await rig.restartWorker();
    held.release();
    await rig.until('i', { status: 'awaiting-human' });
    await Promise.all([flushFaults(), rig.muster.telemetry.flush()]);

    expect(sentry.raw).toBe('');
    expect(await scrape(rig.muster)).toMatchObject({ muster_failed_attempts_total: 0 });
  });

  it('gets no token or password, and its own failures are counted', async () => {
    const sentry = await watchedBySentry({ status: 500 });
    const rig = await openMuster();
    const error = new Error('Bearer okapi1 failed at postgres://user:okapi2@db/?token=okapi3 with sk-ant-okapi4');
    reportFault(error);
    reportFault(error);

    await eventually(async () =>
      expect(await rig.muster.store.counters.exportFailures()).toMatchObject([{ exporter: 'sentry', failures: 1 }]),
    );
    expect(sentry.events).toHaveLength(1);
    expect(sentry.raw).toContain('failed at postgres://');
    expect(sentry.raw).not.toContain('okapi');
  });
});
