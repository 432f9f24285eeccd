import { Worker } from '@temporalio/worker';
import { describe, expect, it, vi } from 'vitest';
import { reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflow, incidentWorkflowId } from '../../service/process/muster.ts';
import { WORKFLOW_BUNDLE_PATH } from '../../temporal/bundle.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { heldAgent } from '../harness/agents.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { otlpReceiver } from '../harness/otlp-receiver.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';

// The exporter reads this itself.
process.env.OTEL_BSP_SCHEDULE_DELAY = '50';

async function finished(rig) {
  await incidentWorkflow(rig.muster, 'i').result();
  await rig.judged('i');
  await rig.muster.telemetry.flush();
  return (await rig.muster.store.spans.list({ incidentId: 'i' })).spans;
}

/** The names from the root of a span's trace down to it. It throws if a parent is missing. */
function lineage(span, spans) {
  if (span.parentId === null) return [span.name];
  const parent = spans.find(({ spanId, traceId }) => spanId === span.parentId && traceId === span.traceId);
  if (!parent) throw new Error(`${span.name} has lost its parent.`);
  return [...lineage(parent, spans), span.name];
}

const turnsOf = (spans) => spans.filter(({ name }) => name.startsWith('invoke_agent'));
const placeOf = ({ attributes }) => `${attributes['muster.exchange']} ${attributes['gen_ai.agent.id']}`;

/** By the record. */
async function turnsTaken(rig, round) {
  const exchanges = (await rig.entries('i', 'exchange.ended')).filter((entry) => entry.round === round);
  return exchanges.flatMap(({ data }) => [`${data.exchange} budget`, `${data.exchange} health`]);
}

describe('one unbroken trace a round', () => {
  it('joins rounds by conversation, links each to its evidence, and calls no cancellation an error', async () => {
    const collector = await otlpReceiver();
    const held = heldAgent(({ round }) => round === 1);
    const rig = await openMuster({ agents: { rules: held }, env: collector.env });
    const script = [{ after: { round: 2, exchange: 1 }, evidence: budgetNeeds('scripted', 44) }];
    await rig.start('i', { ...CLINIC, script });
    await eventually(() => expect(held.waiting).toHaveLength(2));
    await reportEvidence(rig.muster, 'i', budgetNeeds('reported', 43), 'operator');
    await eventually(() => expect(held.aborted).toHaveLength(2));
    const stored = await finished(rig);
    await eventually(() => expect(collector.spans.map(({ name }) => name)).toContain('RunWorkflow:incident'));
    await eventually(() => expect(collector.spans.length).toBeGreaterThanOrEqual(stored.length));

    const { spans } = collector;
    const rounds = spans.filter(({ name }) => name === 'invoke_workflow round');
    const [{ data: committed }] = await rig.entries('i', 'plan.committed');
    expect(rounds.map(({ attributes }) => attributes)).toMatchObject(
      ['voided', 'voided', 'agreed'].map((outcome, index) => ({
        'gen_ai.conversation.id': 'i',
        'muster.round': index + 1,
        'muster.state_version': index + 1,
        'muster.outcome': outcome,
        'muster.build': expect.any(String),
      })),
    );
    expect(rounds[2].attributes['muster.plan.hash']).toBe(committed.planHash);
    expect(new Set(rounds.map(({ traceId }) => traceId)).size).toBe(3);

    const causes = rounds.map(({ links }) => links.map((link) => spans.find(({ spanId }) => spanId === link.spanId)));
    expect(causes).toMatchObject([
      [],
      [{ attributes: { 'muster.evidence.id': 'reported' } }],
      [{ attributes: { 'muster.evidence.id': 'scripted' } }],
    ]);
    expect(lineage(causes[1][0], spans)).toEqual(['SignalWorkflow:evidence', 'HandleSignal:evidence']);

    const last = spans.filter(({ traceId }) => traceId === rounds[2].traceId);
    expect(turnsOf(last).map(placeOf).sort()).toEqual(await turnsTaken(rig, 3));
    expect(spans.map((span) => lineage(span, spans).join(' > '))).toContain(
      'invoke_workflow round > invoke_agent health > RunActivity:takeStep > execute_tool submit_message',
    );
    expect(turnsOf(last).at(-1).attributes).toMatchObject({
      'gen_ai.operation.name': 'invoke_agent',
      'muster.agent.kind': 'rules',
      'muster.state_version': 3,
    });

    expect(turnsOf(last).map(({ attributes }) => attributes['muster.plan.hash'])).toContain(committed.planHash);

    expect(spans.filter(({ failed }) => failed)).toEqual([]);
    expect(await rig.muster.store.spans.turns('i', 1)).toMatchObject([
      { status: 'cancelled' },
      { status: 'cancelled' },
    ]);
    expect(stored.map(({ spanId }) => spanId).sort()).toEqual(spans.map(({ spanId }) => spanId).sort());
  });

  it('repeats no span when a queried round is replayed, and restores those that a dead worker lost', async () => {
    const collector = await otlpReceiver({ protocol: 'http/json' });
    const held = heldAgent(({ exchange }) => exchange === 2);
    const rig = await openMuster({ agents: { rules: held }, env: collector.env });
    await rig.start('i', CLINIC, { paceMs: 100 });
    const round = rig.muster.client.workflow.getHandle(roundWorkflowId(incidentWorkflowId(rig.muster, 'i'), 1));
    await eventually(() => round.query('__stack_trace'));
    await eventually(() => expect(held.waiting).toHaveLength(2));
    await rig.stopWorker();
    await rig.muster.telemetry.flush();
    await rig.muster.store.pruning.ofIncident('i', false);
    expect(await rig.muster.store.spans.turns('i', 1)).toEqual([]);
    held.release();
    await rig.restartWorker();
    await finished(rig);
    const ends = expect.arrayContaining(['RunWorkflow:incident', 'evaluate round']);
    await eventually(() => expect(collector.spans.map(({ name }) => name)).toEqual(ends));

    const { spans } = collector;
    expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(spans.length);
    expect(turnsOf(spans).map(placeOf).sort()).toEqual(await turnsTaken(rig, 1));
    for (const span of spans) lineage(span, spans);
    const stored = await rig.muster.store.spans.turns('i', 1);
    expect(stored.map(({ spanId }) => spanId).sort()).toEqual(
      turnsOf(spans)
        .map(({ spanId }) => spanId)
        .sort(),
    );
  });

  it("repeats no span when a late signal makes Temporal run a workflow's last task again", async () => {
    const collector = await otlpReceiver();
    const rig = await openMuster({ env: collector.env });
    const roundOf = (id) =>
      rig.muster.client.workflow.getHandle(roundWorkflowId(incidentWorkflowId(rig.muster, id), 1));
    const ids = [];
    // A round's last task waits for a flush, though only briefly, so on a busy machine this may take a second incident.
    await eventually(async () => {
      const id = `i${ids.length}`;
      ids.push(id);
      vi.spyOn(rig.muster.telemetry, 'flush').mockImplementationOnce(() => roundOf(id).signal('late'));
      await rig.start(id, CLINIC);
      await incidentWorkflow(rig.muster, id).result();
      const { events } = await roundOf(id).fetchHistory();
      expect(events.some((event) => event.workflowTaskFailedEventAttributes)).toBe(true);
    });
    const namesOf = (id) =>
      collector.spans.filter(({ attributes }) => attributes['gen_ai.conversation.id'] === id).map(({ name }) => name);
    await eventually(() => expect(namesOf(ids.at(-1))).toContain('RunWorkflow:incident'));

    expect(namesOf(ids.at(-1)).filter((name) => name === 'invoke_workflow round')).toHaveLength(1);
    expect(new Set(collector.spans.map(({ spanId }) => spanId)).size).toBe(collector.spans.length);
  });
});

describe('stored spans', () => {
  it('are filtered, and paged without a gap or a repeat', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC);
    const all = await finished(rig);
    const { spans } = rig.muster.store;

    const paged = [];
    for (let after; after !== null; ) {
      const page = await spans.list({ incidentId: 'i' }, { limit: 7, after });
      paged.push(...page.spans);
      after = page.next;
    }
    expect(paged).toEqual(all);
    expect((await spans.list({ activity: 'takeStep', agent: 'health', exchange: 2 })).spans).toMatchObject([
      { name: 'RunActivity:takeStep', attempt: 1, agentKind: 'rules', round: 1, stateVersion: 1 },
    ]);
    expect((await spans.list({ status: 'error' })).spans).toEqual([]);
    expect(await spans.find(all[0].spanId)).toEqual(all[0]);
  });

  it('are not made with OTEL_SDK_DISABLED, and the history still replays', async () => {
    const collector = await otlpReceiver();
    const rig = await openMuster({ env: { ...collector.env, OTEL_SDK_DISABLED: 'true' } });
    await rig.start('i', CLINIC);
    expect(await finished(rig)).toEqual([]);
    expect(collector.raw).toBe('');

    const workflowId = roundWorkflowId(incidentWorkflowId(rig.muster, 'i'), 1);
    const history = await rig.muster.client.workflow.getHandle(workflowId).fetchHistory();
    const options = {
      workflowBundle: { codePath: WORKFLOW_BUNDLE_PATH },
      plugins: [rig.muster.plugin],
      dataConverter: rig.muster.sealer.dataConverter,
    };
    await expect(Worker.runReplayHistory(options, history, workflowId)).resolves.toBeUndefined();
  });
});
