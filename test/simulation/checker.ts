import { createPublicKey, hash as digest, verify } from 'node:crypto';

// A second opinion on a record. It must import nothing from protocol/, so that a mistake there is not repeated here.

const RESULTS = ['state.bumped', 'evidence.noted', 'evidence.rejected'];
const PAUSING = ['incident.paused', 'incident.stepped', 'incident.resumed'];
const DISCUSSION = ['message', 'message.dropped', 'turn.failed', 'exchange.ended'];

/**
 * What is wrong with a record, one line a problem. `entries` are parsed, with or without the seal. `acknowledged` lists
 * the ids of evidence and decisions that the incident took, so call it once the incident has had time to record them.
 */
export function checkRecord(entries, acknowledged) {
  const problems = [];
  const past = [];
  let round = [];
  const standsAt = { version: 1, closed: false };
  entries.forEach((entry, index) => {
    const expect = (holds, problem) => holds || problems.push(`${problem} (entry ${index + 1})`);
    const context = { opening: entries[0].data, past, round, next: entries.slice(index + 1, index + 3), expect };
    if (entry.type === 'state.bumped') standsAt.version += 1;
    checkLink(entry, standsAt, context);
    if (DISCUSSION.includes(entry.type)) checkDiscussion(entry, context);
    CHECKS[entry.type]?.(entry, context);

    past.push(entry);
    if (entry.type === 'incident.closed') standsAt.closed = true;
    if (entry.type === 'round.started') round = [entry];
    else if (entry.type === 'round.ended') round = [];
    else if (round.length > 0) round.push(entry);
  });
  const answered = [
    ...entries.filter(({ type }) => RESULTS.includes(type)).map(({ data }) => data.evidence.id),
    ...ofType(entries, 'escalation.decided').map(({ data }) => data.decisionId),
  ];
  for (const id of new Set([...acknowledged.evidence, ...acknowledged.decisions, ...answered])) {
    const results = answered.filter((other) => other === id).length;
    if (results !== 1) problems.push(`${results === 0 ? 'lost' : 'twice'}: ${id} has ${results} results`);
  }
  return problems;
}

function checkLink({ hash, ...entry }, { version, closed }, { past, expect }) {
  const linked = entry.seq === past.length + 1 && entry.prev === (past.at(-1)?.hash ?? null);
  expect(linked && hash === sha256(entry), 'broken chain');
  expect(entry.stateVersion === version, `wrong version: ${entry.stateVersion}, not ${version}`);
  const mayFollowClose = ['evidence.rejected', 'record.sealed'].includes(entry.type);
  expect(mayFollowClose || !closed, 'after the close');
}

function checkDiscussion({ round: number, data }, { round, expect }) {
  if (expect(round[0]?.round === number, 'outside its round') !== true) return;
  const exchange = ofType(round, 'exchange.ended').length + 1;
  expect((data.exchange ?? data.envelope.exchange) === exchange, 'twice: an exchange is out of turn');
  expect(exchange <= round[0].data.maxExchanges, 'unbounded: too many exchanges');
}

const CHECKS = {
  message({ data: { envelope, signature, forecast }, round, stateVersion }, { opening, expect }) {
    const x = opening.agents.find(({ id }) => id === envelope.from)?.publicKey;
    expect(
      x && verify(null, Buffer.from(canonical(envelope)), keyOf(x), Buffer.from(signature, 'base64url')),
      'forged',
    );
    const addressed = envelope.round === round && envelope.stateVersion === stateVersion;
    expect(addressed && envelope.incidentId === opening.incidentId, 'stale message');
    if (envelope.kind !== 'CHALLENGE') return;
    const missed = forecast.targets.filter((target) => misses(target, 'aspiration') || misses(target, 'floor'));
    const shown = [...forecast.violations.map(({ code }) => code), ...missed.map(({ id }) => id)];
    expect(shown.includes(envelope.grounds), 'ungrounded challenge');
  },
  'advisory.approved'({ data, stateVersion }, { past, expect }) {
    const own = past.filter((entry) => entry.data.advisoryId === data.advisoryId);
    expect(own[0]?.stateVersion === stateVersion, 'a stale advisory was approved');
    const { text, scores = [] } = own.findLast((entry) => 'text' in entry.data)?.data ?? {};
    const overruled = own.at(-1)?.type === 'advisory.overruled' && own.at(-1).data.textHash === data.textHash;
    const passed = scores.length > 0 && scores.every(({ verdict }) => verdict !== 'fail');
    expect(
      (passed || overruled) && sha256(text) === data.textHash,
      'an approval is not of the last text that passed or was overruled',
    );
  },
  'state.bumped'(_entry, { round, next, expect }) {
    if (round.length === 0) return;
    expect(!round[0].data.protected, 'a bump in a protected round');
    expect(next[0]?.type === 'acceptances.voided' && next[1]?.data.outcome === 'voided', 'a bump left its round open');
  },
  'acceptances.voided'({ data }, { round, expect }) {
    const listed = data.acceptances.map(({ agent, planHash }) => `${agent} ${planHash}`);
    expect(String(listed.sort()) === String([...standing(round)].sort()), 'the wrong acceptances were voided');
  },
  'round.started'({ data }, { opening, past, round, expect }) {
    expect(round.length === 0, 'two rounds at once');
    const limit = opening.scenario.limits.protectAfterVoids;
    const inherited = Array(opening.fork?.start.voidedInARow ?? 0).fill({ data: { outcome: 'voided' } });
    const voids = [...inherited, ...ofType(past, 'round.ended')]
      .filter((end) => !end.data.interrupted)
      .slice(-limit)
      .filter((end) => end.data.outcome === 'voided');
    expect(data.protected === (voids.length === limit), 'the wrong round is protected');
  },
  'time.advanced'({ data: { toSeconds } }, { opening, past, round, expect }) {
    const { now, asked, speed, control, closing } = clockAfter(opening, past);
    expect(toSeconds > now && round.length === 0, 'time went back, or moved in a round');
    if (closing || toSeconds <= asked) return;
    expect(control !== 'incident.paused', 'time moved in a pause');
    if (speed === undefined) return;
    // A tick is about a second's worth, and the clock may be one tick ahead of the world. A step is at least a minute.
    const tick = speed === 0 ? 0 : Math.max(1, Math.round(speed));
    const most = control === 'incident.stepped' ? Math.max(60, tick) : 2 * tick;
    expect(toSeconds - now <= most, 'time ran ahead of its clock');
  },
  'plan.committed'(entry, context) {
    const { plan, planHash, forecast, basis } = entry.data;
    const { incidentId } = context.opening;
    context.expect(planHash === sha256({ incidentId, stateVersion: entry.stateVersion, plan }), 'stale commit');
    const floorsMet = basis === 'human' || !forecast.targets.some((target) => target.hard && misses(target, 'floor'));
    context.expect(forecast.violations.length === 0 && floorsMet, 'past the gate');
    (basis === 'human' ? checkHumanCommit : checkAgreedCommit)(entry, context);
  },
  'escalation.decided'({ data, stateVersion }, { past, expect }) {
    const [raised, ...since] = past.filter((earlier) => earlier.data.escalationId === data.escalationId);
    expect(raised && since.length === 0, 'twice: the escalation was not open');
    expect(raised?.data.subject || raised?.stateVersion === stateVersion, 'stale decision');
  },
  'incident.closed'(_entry, { past, round, expect }) {
    const settled = ofType(past, 'escalation.decided').length + ofType(past, 'escalation.withdrawn').length;
    expect(round.length === 0 && settled === ofType(past, 'escalation.raised').length, 'closed with work open');
  },
};

function clockAfter({ speed, fork }, past) {
  const clock = { now: fork?.start.timeSeconds ?? 0, asked: 0, speed, control: null, closing: false };
  for (const { type, data } of past) {
    if (type === 'time.advanced') clock.now = data.toSeconds;
    else if (type === 'clock.set') clock.speed = data.speed;
    else if (type === 'clock.advanced') clock.asked = Math.max(clock.now, clock.asked) + data.seconds;
    else if (type === 'incident.closing') clock.closing = true;
    else if (PAUSING.includes(type)) clock.control = type;
  }
  return clock;
}

function checkHumanCommit({ data }, { past, expect }) {
  const { by, choice, escalationId } = past.at(-1).data;
  const raised = ofType(past, 'escalation.raised').find((earlier) => earlier.data.escalationId === escalationId);
  const option = raised?.data.options.find(({ id }) => id === choice);
  const chosen = option?.planHash ? option.planHash === data.planHash : choice === 'hold';
  expect(by && chosen, 'no consent: no person chose this plan');
}

function checkAgreedCommit({ data, stateVersion }, { round, expect }) {
  if (expect(round[0]?.stateVersion === stateVersion, 'stale commit') !== true) return;
  const accepted = standing(round);
  const { voters, rule } = round[0].data;
  const agreed = (planHash) => naiveMeetsRule(voters, rule, (id) => accepted.has(`${id} ${planHash}`));
  expect(agreed(data.planHash), 'no consent: the acceptances do not meet the rule');
  const proposals = ofType(round, 'message').filter(({ data }) => data.envelope.kind.endsWith('PROPOSE'));
  const passing = [...new Set(proposals.map(({ data }) => data.envelope.planHash))].filter(agreed);
  const backers = (planHash) => voters.filter(({ id }) => accepted.has(`${id} ${planHash}`));
  const backing = (planHash) => backers(planHash).reduce((sum, { weight }) => sum + weight, 0);
  const tied = passing.filter((one) => passing.every((other) => backing(other) <= backing(one)));
  const said = ofType(round, 'message').map(
    ({ data: { envelope } }) => `${envelope.kind} ${envelope.from} ${envelope.planHash}`,
  );
  const place = (id, planHash) =>
    accepted.has(`${id} ${planHash}`) ? said.lastIndexOf(`ACCEPT ${id} ${planHash}`) : Infinity;
  const defeats = (one) =>
    tied
      .flatMap((other) => voters.filter(({ id }) => place(id, other) < place(id, one)))
      .reduce((sum, { weight }) => sum + weight, 0);
  const wins = tied.includes(data.planHash) && tied.every((other) => defeats(other) >= defeats(data.planHash));
  expect(wins, 'wrong tie-break');
}

/** The agreement rules, by counting heads one at a time. Weights must be whole numbers. */
export function naiveMeetsRule(voters, rule, accepts) {
  const ayes = voters.filter(({ id }) => accepts(id));
  const noes = voters.filter(({ id }) => !accepts(id));
  const ballots = (side) => side.flatMap(({ weight }) => Array(weight).fill('ballot')).length;
  if (ayes.length === 0) return false;
  if (rule === 'unanimous') return noes.length === 0;
  if (rule === 'supermajority') return ballots(ayes) > ballots([...noes, ...noes]);
  return (
    ayes.length >= rule.atLeast &&
    ayes.filter(({ id }) => rule.including.includes(id)).length === new Set(rule.including).size
  );
}

function standing(round) {
  const accepted = new Set();
  for (const { type, data } of round) {
    const { from, kind, planHash } = type === 'message' ? data.envelope : {};
    if (kind === 'ACCEPT') accepted.add(`${from} ${planHash}`);
    if (kind === 'WITHDRAW') accepted.delete(`${from} ${planHash}`);
    if (type !== 'turn.failed') continue;
    for (const key of accepted) if (key.startsWith(`${data.agent} `)) accepted.delete(key);
  }
  return accepted;
}

const ofType = (entries, type) => entries.filter((entry) => entry.type === type);
const misses = (target, bound) =>
  target.better === 'lower' ? target.value > target[bound] : target.value < target[bound];
const sha256 = (value) => digest('sha256', canonical(value));

const keys = new Map();

function keyOf(x) {
  if (!keys.has(x)) keys.set(x, createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' }));
  return keys.get(x);
}

function canonical(value) {
  if (typeof value === 'string') return /^[\w .:-]*$/.test(value) ? `"${value}"` : JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += `${text && ','}${canonical(item)}`;
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) text += `${text && ','}${canonical(key)}:${canonical(value[key])}`;
  return `{${text}}`;
}
