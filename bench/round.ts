import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { describeOpening } from '../protocol/record/opening.ts';
import { FIRST_POSITION } from '../protocol/record/writer.ts';
import { reduceIncident } from '../protocol/reducers/incident/reduce.ts';
import type { ReducerState } from '../protocol/reducers/incident/state.ts';
import { type IncidentInput, startIncident as initialState } from '../protocol/reducers/incident/state.ts';
import type { RoundResult, RoundSetup } from '../protocol/reducers/round.ts';
import { startIncident } from '../service/incidents/start.ts';
import { incidentWorkflowId } from '../service/process/muster.ts';
import { checkJob } from '../simulator/checks.ts';
import type { Child } from './bare/workflows.ts';
import { ELSEWHERE, serveElsewhere } from './rig/elsewhere.ts';
import { elapsedMs, judge, median, note } from './rig/figures.ts';
import { ids, type Rig, withRig } from './rig/rig.ts';
import { oneDecision } from './rig/scenarios.ts';

// A table round with rule agents, beside a bare child workflow of the same shape. One parent starts either kind. Tracing
// is on, as it is by default. The bare round's activities are all ordinary, where Muster tries short work locally.

const [WARM_UP, ALONE, TOGETHER, AT_ONCE] = [30, 31, 150, 50];
const clinic = await oneDecision('table/clinic');

interface Speed {
  latencyMs: number;
  perSecond: number;
}
type Launch = { id: string; child: Child };

/** Does what the incident would do before its first round, and gives that round's setup. */
async function openRound({ muster: { store, simulators } }: Rig, incidentId: string): Promise<RoundSetup> {
  const setup = { incidentId, bounds: clinic.scenario.limits, keepOpen: false, paceMs: 0 };
  const opening = describeOpening({ ...clinic, incidentId, seed: 1, agentKind: 'rules', by: 'bench' }, store.keys);
  await store.incidents.create({ opening, name: incidentId, fingerprint: '', setup });
  // No keeper may take it for an incident that has lost its workflow.
  const epoch = (await store.epochs.begin(incidentId, FIRST_POSITION.epoch, ELSEWHERE)) ?? '';
  let state: ReducerState = { ...initialState(setup), writer: { epoch, after: null } };
  for (const inputs: IncidentInput[] = [{ type: 'started' }]; inputs[0]; inputs.shift()) {
    const next = reduceIncident(state, inputs[0]);
    state = next.state;
    for (const effect of next.effects) {
      if (effect.type === 'start-round') return effect.setup;
      if (effect.type === 'check') {
        const asked = { check: effect.check, requests: new Map(), answered: new Set<string>() };
        inputs.push({ type: 'checked', finding: (await simulators.run(checkJob, incidentId, asked)).finding });
      } else if (effect.type === 'write') {
        const entries = await store.records.append(incidentId, effect.batch);
        inputs.push({ type: 'written', hash: entries.at(-1)?.hash ?? '' });
      }
    }
  }
  throw new Error('The incident started no round.');
}

async function speedOf({ muster, bareClient }: Rig, prepare: (id: string) => Promise<Child>): Promise<Speed> {
  const launches = (count: number): Promise<Launch[]> =>
    pMap(ids(randomUUID(), count), async (id) => ({ id, child: await prepare(id) }), { concurrency: 1 });
  const run = async ({ id, child }: Launch): Promise<void> => {
    const [client, taskQueue] = child.type === 'round' ? [muster.client, 'sealed-parents'] : [bareClient, 'parents'];
    const options = { taskQueue, workflowId: incidentWorkflowId(muster, id), args: [child] };
    const result: RoundResult | undefined = await client.workflow.execute('parent', options);
    if (result && result.outcome !== 'agreed') throw new Error(`A round ended as ${JSON.stringify(result)}.`);
  };
  await pMap(await launches(WARM_UP), run, { concurrency: 5 });
  const alone = await pMap(await launches(ALONE), (launch) => elapsedMs(() => run(launch)), { concurrency: 1 });
  const crowd = await launches(TOGETHER);
  const crowdMs = await elapsedMs(() => pMap(crowd, run, { concurrency: AT_ONCE }));
  return { latencyMs: median(alone), perSecond: (1000 * TOGETHER) / crowdMs };
}

async function bareSpeed(rig: Rig, steps: number, agents: number): Promise<Speed> {
  await rig.bareWorker('bare');
  return speedOf(rig, async () => ({ type: 'bareRound', taskQueue: 'bare', args: [steps, agents] }));
}

/** From the start of a whole incident to its commit, which adds the agenda, the gate and their writes. */
async function decisionMs(rig: Rig, id: string): Promise<number> {
  const startedAt = Date.now();
  await startIncident(rig.muster, { ...clinic, id, by: 'bench' });
  await rig.entry(id, 'incident.closed');
  return Date.parse((await rig.entry(id, 'plan.committed')).at) - startedAt;
}

const agents = clinic.domain.roster(clinic.scenario).length;
const { steps, ours, bare, wholeMs } = await withRig(async (rig) => {
  const { taskQueue, store } = rig.muster;
  using _elsewhere = await serveElsewhere(store);
  const sealed = { SEALING_SECRET: store.keys.secret };
  await Promise.all([rig.bareWorker('parents'), rig.bareWorker('sealed-parents', sealed), rig.worker()]);
  const ours = await speedOf(rig, async (id) => ({ type: 'round', taskQueue, args: [await openRound(rig, id)] }));
  const wholeMs = median(await pMap(ids('whole', ALONE), (id) => decisionMs(rig, id), { concurrency: 1 }));
  const steps = (await store.records.read('whole-0', { types: ['exchange.ended'] })).length;
  return { steps, ours, wholeMs, bare: await bareSpeed(rig, steps, agents) };
});
const untuned = await withRig((rig) => rig.bareWorker('parents').then(() => bareSpeed(rig, steps, agents)), {
  tuning: {},
});

const shown = ({ latencyMs, perSecond }: Speed): string =>
  `${latencyMs.toFixed(0)} ms, ${perSecond.toFixed(1)} a second`;
const [latency, throughput] = [ours.latencyMs / bare.latencyMs, ours.perSecond / bare.perSecond];
note(`${steps} exchanges of ${agents} agents. Muster: ${shown(ours)}. Bare: ${shown(bare)}.`);
judge(latency <= 1.2, `${latency.toFixed(2)} times the bare latency (at most 1.2)`);
judge(throughput >= 0.85, `${throughput.toFixed(2)} times the bare throughput (at least 0.85)`);
judge(
  ours.latencyMs < untuned.latencyMs,
  `latency against bare on an untuned server, at ${untuned.latencyMs.toFixed(0)} ms`,
);
note(`That server's throughput, once both cores are busy, is ${untuned.perSecond.toFixed(1)} a second.`);
note(`A whole incident takes ${wholeMs} ms from its start to its commit.`);
