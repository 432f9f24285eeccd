import { expect, test } from 'vitest';
import { gate } from '../../protocol/checks/gate.ts';
import { signMessage } from '../../protocol/compose.ts';
import { proposedPlan } from '../../protocol/view.ts';
import { KEYS, SOUND_PARTS as sound } from './deployment.ts';
import { simulate } from './simulate.ts';

const MOST_SEEDS = 300;

const BREAKAGES = {
  'no version comparison after the gate': {
    caughtAs: 'stale commit',
    reduceIncident(state, input) {
      const verdict = state.verdict && { ...state.verdict, stateVersion: state.stateVersion };
      return sound.reduceIncident({ ...state, verdict }, input);
    },
  },
  'a gate that passes anything': {
    caughtAs: 'past the gate',
    runCheck(check, inputs) {
      if (check.type !== 'gate') return sound.runCheck(check, inputs);
      const { planHash } = check;
      const { commit } = gate(inputs.situation, proposedPlan(inputs.situation.talk.messages, planHash), 'agreement');
      const finding = { type: 'gate', result: 'passed', planHash, content: planHash };
      return { finding, content: new Map([[planHash, commit]]) };
    },
  },
  'silence counted as consent': {
    caughtAs: 'no consent',
    reduceRound(state, input) {
      if (!input.moves) return sound.reduceRound(state, input);
      const silent = state.brief.voters.filter(({ id }) => !input.moves.some(({ agent }) => agent === id));
      const nods = silent.map(({ id }) => ({ agent: id, kind: 'ACCEPT', planHash: state.tally[0]?.planHash }));
      return sound.reduceRound(state, { ...input, moves: [...input.moves, ...nods] });
    },
  },
  'no signature check': {
    caughtAs: 'forged',
    admitExchange(situation, turns) {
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
      );
      for (const { type, data } of batch.drafts) if (type === 'message') data.signature = given.get(data.signature);
      return batch;
    },
  },
  "a store that takes an ended round's batch": {
    caughtAs: 'outside its round',
    append: (record, batch) => sound.append(record, { ...batch, fromRound: undefined }),
  },
  'a store that forgets batch ids': {
    caughtAs: 'twice',
    append: (record, batch) => sound.append(record, { ...batch, id: `after:${record.tip.seq}` }),
  },
  'an inbox lost at continue-as-new': {
    caughtAs: 'lost',
    carryOver: (state) => sound.carryOver({ ...state, inbox: [] }),
  },
  'a round that is never protected': {
    caughtAs: 'the wrong round is protected',
    reduceIncident: (state, input) => sound.reduceIncident({ ...state, voidedInARow: 0 }, input),
  },
};

test.each(Object.keys(BREAKAGES))('the simulation catches %s', async (name) => {
  const { caughtAs, ...parts } = BREAKAGES[name];
  let caught = false;
  for (let seed = 1; seed <= MOST_SEEDS && !caught; seed++) {
    caught = (await simulate(seed, parts)).problems.some((problem) => problem.startsWith(`checker: ${caughtAs}`));
  }
  expect(caught).toBe(true);
});
