import { verifyRecord } from '../../features/records.ts';
import { isIdle } from '../../protocol/reducers/incident/state.ts';
import { checkRecord } from './checker.ts';
import { Deployment, KEYS } from './deployment.ts';
import { checkFork, drawFork } from './forks.ts';
import { Operator } from './operator.ts';
import { seeded } from './random.ts';
import { TEMPERS, unrulyAgents } from './unruly-agents.ts';
import { drawWorld } from './worlds.ts';

const CALM_STEPS = 5_000;
const SPEEDS = [0, 7, 60, 900];

const FORK_ODDS = 0.2;

/** Most races need only two agents and a few steps, and a long incident costs as much as several short ones. */
const SIZES = {
  short: { agents: [2, 2, 2, 3], scripted: 1, faultySteps: [15, 70] },
  long: { agents: [2, 3, 4], scripted: 3, faultySteps: [30, 250] },
};
const LONG_ODDS = 0.1;

/** An incident, and perhaps a fork of it and a fork of that. The seed decides everything. */
export async function simulate(seed, parts = {}, { long = LONG_ODDS, fork: forkOdds = FORK_ODDS, ...fixedOdds } = {}) {
  const random = seeded(seed);
  const size = random.chance(long) ? 'long' : 'short';
  const world = { ...drawWorld(random, SIZES[size]), ...SIZES[size] };
  const incidents = [await runIncident(world, random, parts, fixedOdds)];
  while (incidents.at(-1).problems.length === 0 && random.chance(incidents.length === 1 ? forkOdds : FORK_ODDS)) {
    const parent = incidents.at(-1);
    const forked = drawFork(parent, world, random);
    const fork = await runIncident({ ...world, forked }, random, parts, fixedOdds);
    fork.problems.push(...checkFork(fork, parent));
    incidents.push(fork);
  }
  return {
    world: `${world.domain.id}, ${size}`,
    incidents,
    entries: incidents.flatMap(({ entries }) => entries),
    problems: incidents.flatMap(({ problems }, depth) =>
      problems.map((problem) => problem + ', in a fork'.repeat(depth)),
    ),
  };
}

/** First with faults, and then without until it has closed. */
async function runIncident({ domain, scenario, drawEvidence, faultySteps, forked }, random, parts, fixedOdds) {
  const odds = { ...drawOdds(random), ...fixedOdds };
  let calm = false;
  const happens = (fault, subject) =>
    !calm && random.chance(typeof odds[fault] === 'function' ? odds[fault](subject) : odds[fault]);
  // Only when all are reckless does a bad plan often get as far as the gate.
  const choices = random.chance(0.25) ? ['reckless'] : [...TEMPERS, 'failing'];
  const tempers = new Map(domain.roster(scenario).map(({ id }) => [id, random.pick(choices)]));
  const agents = unrulyAgents(domain, random, (id) => (happens('bad temper') ? tempers.get(id) : 'honest'));
  const takeTurn = (view) => agents(withoutSecrets(view, deployment.record.entries));
  const keepOpen = random.chance(0.7);
  const deployment = new Deployment({
    domain,
    scenario,
    takeTurn,
    keepOpen,
    speed: random.chance(0.3) ? random.pick(SPEEDS) : undefined,
    advises: !forked,
    forked,
    happens,
    pick: random.pick,
    parts,
  });
  const operator = new Operator(deployment, random, drawEvidence);

  const problems = [];
  try {
    await runWithFaults(deployment, operator, random, random.int(...faultySteps));
    calm = true;
    await runToTheEnd(deployment, operator, random);
  } catch (error) {
    problems.push(`run: ${error.stack}`);
  }
  const text = deployment.exportRecord();
  const entries = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  problems.push(...checkRecord(entries, deployment.acknowledged).map((problem) => `checker: ${problem}`));
  const domains = ['1', '2', domain.version].map((version) => ({ ...domain, version }));
  const { error, complete } = verifyRecord(text, { domains, keys: { serviceKey: KEYS.service.publicKey } });
  if (!complete) problems.push(`verify: ${error ? `${error.problem} (entry ${error.seq})` : 'it never closed'}`);
  return { problems, entries, deployment };
}

/** Each seed leaves some faults out altogether, since one fault can hide what another would have shown. */
function drawOdds(random) {
  const upTo = (most) => random.pick([0, most / 4, most]);
  const interrupts = random.chance(0.5) ? upTo : () => 0;
  return {
    'zombie write': upTo(0.3),
    'lost acknowledgement': upTo(0.3),
    'lost void order': upTo(1),
    'repeated signal': upTo(0.3),
    'failing check': upTo(0.15),
    'failing round': upTo(0.1),
    'bad temper': random.pick([0, 0.3, 1, 1]),
    evidence: random.pick([0.01, 0.04, 0.15, 0.6]),
    decision: upTo(0.2),
    repeat: upTo(0.1),
    control: upTo(0.04),
    clock: upTo(0.04),
    close: upTo(0.004),
    'full history': upTo(0.08),
    'lost round': interrupts(0.1),
    'lost workflow': interrupts(0.04),
    'restored workflow': interrupts(0.04),
    'new simulator': interrupts(0.01),
    'stop after an entry': interrupts(0.4),
  };
}

async function runWithFaults(deployment, operator, random, mostSteps) {
  const { happens } = deployment;
  // One kind of event is far slower than the rest, which opens races that an even draw seldom reaches.
  const slow = random.pick(['', 'zombie write', 'void', 'return', 'exchange', 'write', 'gate done', 'cue']);
  let backup = null;
  for (let steps = mostSteps; steps > 0 && !deployment.finished; steps--) {
    const idle = deployment.pending.length === 0;
    if (happens('evidence') || (idle && random.chance(0.2))) operator.report();
    if (happens('decision')) operator.decideCarelessly();
    if (happens('repeat')) operator.repeat();
    if (happens('control')) operator.control(random.pick(['pause', 'step', 'step', 'resume', 'resume']));
    if (happens('clock')) operator.control('clock', { speed: random.pick(SPEEDS) });
    if (happens('clock')) operator.control('advance', { seconds: random.int(1, 900) });
    if (happens('close')) operator.control('close');
    if (happens('full history')) deployment.feed({ type: 'history-full' });
    if (happens('lost workflow')) deployment.resume();
    if (happens('new simulator')) deployment.resume({ ...deployment.domain, version: random.pick(['1', '2']) });
    if (isIdle(deployment.state) && random.chance(0.5)) backup = deployment.state;
    if (backup && happens('restored workflow')) deployment.restoreWorkflow(backup);
    const index = random.int(0, deployment.pending.length - 1);
    const event = deployment.pending[index];
    if (event && (event.label !== slow || random.chance(0.15))) await deployment.step(index);
  }
}

/** Whenever nothing is in flight, the record must show why: it waits for a person, or for evidence. */
async function runToTheEnd(deployment, operator, random) {
  operator.control('resume');
  const { requests, situation } = deployment.record;
  const hasClock = situation.setting.opening.speed !== undefined;
  if (hasClock || [...requests.values()].some(({ control }) => control === 'clock'))
    operator.control('clock', { speed: 3_600 });
  for (let steps = 0; deployment.pending.length > 0 || !deployment.finished; steps++) {
    if (steps === CALM_STEPS) throw new Error(`It had not ended after ${CALM_STEPS} steps without a fault.`);
    const { escalations, head } = deployment.record.situation;
    const open = escalations.at(-1);
    if (deployment.pending.length > 0) await deployment.step(random.int(0, deployment.pending.length - 1));
    else if (open) operator.decide(open, random.pick(open.options).id);
    else if (head.settled && deployment.state.setup.keepOpen && !head.closed) operator.control('close');
    else throw new Error(`It is stalled: ${JSON.stringify(deployment.state)}`);
  }
  if ([...deployment.answers.values()].includes(undefined)) throw new Error('A decision was never answered.');
  if ([...deployment.rounds.values()].some(({ state }) => state.phase !== 'ended'))
    throw new Error('A round lives on.');
}

function withoutSecrets(view, entries) {
  const isCited = (id) =>
    entries[0].data.fork?.start.disclosed.includes(id) ||
    entries.some(({ type, data }) => type === 'message' && data.envelope.cites?.includes(id));
  const leak = view.observations.find(({ id, owner }) => owner !== view.self.id && !isCited(id));
  if (leak) throw new Error(`${view.self.id} was shown ${leak.id}, which nobody has cited.`);
  return view;
}
