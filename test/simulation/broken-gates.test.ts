import { expect, test } from 'vitest';
import { hashOf } from '../../protocol/canonical.ts';
import { agreedPlan, gate, gateAgreement } from '../../protocol/checks/gate.ts';
import { keeping } from '../../protocol/checks/run.ts';
import { signMessage } from '../../protocol/compose.ts';
import { OutOfStep } from '../../protocol/record/append-errors.ts';
import { chain } from '../../protocol/record/chain.ts';
import { proposedPlan } from '../../protocol/view.ts';
import { KEYS, SOUND_PARTS as sound } from './deployment.ts';
import { simulate } from './simulate.ts';

const MOST_SEEDS = 300;

/** A store that trusts its writer, except that it knows a repeated batch. */
function unguarded(record, batch) {
  const first = record.batches.get(batch.id);
  if (first) return first.entries;
  const roundEntries = record.entries.slice(record.entries.findLastIndex(({ type }) => type === 'round.started'));
  const { tip, entries } = chain(record.tip, batch, {
    at: record.entries[0].at,
    content: record.content,
    roundEntries,
  });
  record.tip = tip;
  record.batches.set(batch.id, { hash: hashOf(batch), entries });
  for (const entry of entries) record.take(entry);
  return entries;
}

/** For faults that the append would refuse by itself, before the second checker could see them. */
function unguardedCommits(record, batch) {
  try {
    return sound.append(record, batch);
  } catch (error) {
    if (error instanceof OutOfStep) throw error;
    return unguarded(record, batch);
  }
}

function gateThatTrustsTheRound(check, inputs) {
  if (check.type !== 'gate') return sound.runCheck(check, inputs);
  return keeping((keep) => ({ type: 'gate', ...gateAgreement(inputs.situation, check.planHashes[0], [], keep) }));
}

const forkThat = (errs) => ({
  odds: { fork: 1 },
  describeFork(...given) {
    const fork = sound.describeFork(...given);
    return { ...fork, ...errs(fork) };
  },
});

const BREAKAGES = {
  'no version comparison after the gate': {
    caughtAs: 'stale commit',
    append: unguardedCommits,
    reduceIncident(state, input) {
      const held = state.held && { ...state.held, stateVersion: state.stateVersion };
      return sound.reduceIncident({ ...state, held }, input);
    },
  },
  'a gate that passes anything': {
    caughtAs: 'past the gate',
    runCheck(check, inputs) {
      if (check.type !== 'gate') return sound.runCheck(check, inputs);
      const planHash = agreedPlan(inputs.situation);
      const { commit } = gate(
        inputs.situation,
        proposedPlan(inputs.situation.discussion.messages, planHash),
        'agreement',
      );
      const finding = { type: 'gate', result: 'passed', planHash, content: planHash };
      return { finding, content: new Map([[planHash, commit]]) };
    },
  },
  'silence counted as consent': {
    caughtAs: 'no consent',
    append: unguardedCommits,
    runCheck: gateThatTrustsTheRound,
    reduceRound(state, input) {
      if (!input.moves) return sound.reduceRound(state, input);
      const silent = state.setup.voters.filter(({ id }) => !input.moves.some(({ agent }) => agent === id));
      const nods = silent.map(({ id }) => ({ agent: id, kind: 'ACCEPT', planHash: state.tally[0]?.planHash }));
      return sound.reduceRound(state, { ...input, moves: [...input.moves, ...nods] });
    },
  },
  'no signature check': {
    caughtAs: 'forged',
    admitExchange(situation, turns, epoch) {
      const given = new Map();
      const vouch = (message) => {
        if (!message.envelope) return message;
        const signed = signMessage(message.envelope, KEYS.agent(message.envelope.from));
        given.set(signed.signature, message.signature);
        return signed;
      };
      const batch = sound.admitExchange(
        situation,
        turns.map((turn) => ({ ...turn, messages: turn.messages.map(vouch) })),
        epoch,
      );
      for (const { type, data } of batch.drafts) if (type === 'message') data.signature = given.get(data.signature);
      return batch;
    },
  },
  "a store that takes an ended round's batch": {
    caughtAs: 'outside its round',
    append: unguarded,
  },
  'a store that forgets batch ids': {
    caughtAs: 'twice',
    append: (record, batch) => unguarded(record, { ...batch, id: `after:${record.tip.seq}` }),
  },
  'an inbox lost at continue-as-new': {
    caughtAs: 'lost',
    carryOver: (state) => sound.carryOver({ ...state, inbox: [] }),
  },
  'a resume that forgets the stored requests': {
    caughtAs: 'lost',
    resume: (record, _requests, terms) => sound.resume(record, new Map(), terms),
  },
  'a store that takes the batches of an earlier epoch': {
    caughtAs: 'wrong version',
    append: (record, batch) => (batch.writer.role === 'round' ? sound.append : unguarded)(record, batch),
  },
  'a round that is never protected': {
    caughtAs: 'the wrong round is protected',
    reduceIncident: (state, input) => sound.reduceIncident({ ...state, voidedInARow: 0 }, input),
  },
  'a clock that runs through a pause': {
    caughtAs: 'time moved in a pause',
    odds: { control: 0.1 },
    reduceIncident: (state, input) => sound.reduceIncident({ ...state, permits: null }, input),
  },
  'a clock that counts a tick three times': {
    caughtAs: 'time ran ahead of its clock',
    reduceIncident(state, input) {
      const { clock } = state;
      const dueSeconds = Math.max(clock.nowSeconds, clock.dueSeconds) + 2 * clock.speed;
      return sound.reduceIncident(
        input.type === 'ticked' ? { ...state, clock: { ...clock, dueSeconds } } : state,
        input,
      );
    },
  },
  'a fork that forgets what was committed': {
    caughtAs: 'another world',
    ...forkThat(({ start }) => ({ start: { ...start, past: start.past.filter(({ plan }) => !plan) } })),
  },
  "a fork that misses its parent's later evidence": {
    caughtAs: 'lost: the fork',
    ...forkThat(({ arrivals }) => ({ arrivals: arrivals.slice(1) })),
  },
  'a fork that meets it late': {
    caughtAs: 'another time',
    ...forkThat(({ arrivals }) => ({ arrivals: arrivals.map((one) => ({ ...one, atSeconds: one.atSeconds + 1 })) })),
  },
};

test.each(Object.keys(BREAKAGES))('the simulation catches %s', async (name) => {
  const { caughtAs, odds, ...parts } = BREAKAGES[name];
  let caught = false;
  for (let seed = 1; seed <= MOST_SEEDS && !caught; seed++) {
    caught = (await simulate(seed, parts, { long: 0.5, ...odds })).problems.some((problem) =>
      problem.startsWith(`checker: ${caughtAs}`),
    );
  }
  expect(caught).toBe(true);
});
