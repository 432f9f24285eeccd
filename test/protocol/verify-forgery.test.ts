import { describe, expect, test } from 'vitest';
import { hashPlan } from '../../protocol/canonical.ts';
import { KEYS } from '../simulation/deployment.ts';
import { eventfulRecord, PINS, parse, rechain, verify } from './forgery.ts';
import { agreeOn, Story } from './story.ts';

// The forger here holds the service key, so every chain and seal is sound. It does not hold the agents' keys.

const TEXT = await eventfulRecord();

/** `forge` changes the record, and returns the entry that verify must name. */
function expectCaught(text, forge, problem) {
  const entries = parse(text);
  const get = (type, nth = 1) => entries.filter((entry) => entry.type === type)[nth - 1];
  const said = (id) => entries.find(({ data }) => data.envelope?.id === id);
  /** Gives the entry that takes the place of those removed. */
  const remove = (first, last = first) => {
    const at = entries.indexOf(first);
    entries.splice(at, entries.indexOf(last) - at + 1);
    return entries[at];
  };
  const bad = forge({ entries, get, said, remove });
  const { error } = verify(rechain(entries, KEYS.service), PINS);
  expect(error).toMatchObject({ seq: bad.seq, problem: expect.stringContaining(problem) });
}

function change(entry, edit) {
  edit(entry.data);
  return entry;
}

const planOf = (height, stateVersion) => ({
  plan: { height },
  planHash: hashPlan({ incidentId: 'simulated', stateVersion }, { height }),
});

const edits =
  (type, edit, nth = 1) =>
  ({ get }) =>
    change(get(type, nth), edit);
const sets = (type, fields, nth = 1) => edits(type, (data) => Object.assign(data, fields), nth);
const setsOption = (fields) => edits('escalation.raised', ({ options }) => Object.assign(options[0], fields));
const inflate = ({ forecast }) => Object.assign(forecast.metrics, { height: 9 });

describe('figures that the simulator does not reproduce', () => {
  test.each([
    ["a proposal's forecast", edits('message', inflate), 'forecast'],
    ["a challenge's forecast", edits('message', inflate, 3), 'forecast'],
    ["a commit's forecast", edits('plan.committed', inflate), 'forecast'],
    ["an option's forecast", edits('escalation.raised', ({ options }) => inflate(options[0])), 'forecast'],
    ["an option's missed floors", setsOption({ missed: [] }), 'floors'],
    ['a proof', edits('escalation.raised', ({ proof }) => Object.assign(proof.figures, { bags: 1 })), 'proof'],
    ["the gate's violations", sets('plan.rejected', { violations: [] }), 'violations'],
    ['a disclosure', sets('message', { disclosed: [] }, 4), 'disclose'],
    ['the outcome', sets('incident.closed', { outcome: { wetSeconds: 0, height: 7 } }), 'outcome'],
  ])('%s', (_name, forge, problem) => expectCaught(TEXT, forge, problem));
});

describe('commits that are stale or lack consent', () => {
  test.each([
    [
      'at the version before',
      ({ get }) => Object.assign(get('plan.committed'), { stateVersion: 1 }),
      'state version 1',
    ],
    ['with a hash from the version before', sets('plan.committed', planOf(6, 1)), 'plan hash'],
    ['of a plan that one agent withdrew from', sets('plan.committed', planOf(5, 2)), 'do not meet'],
    ['naming other acceptors', sets('plan.committed', { acceptedBy: ['a'] }), 'acceptedBy'],
    ['by a person who never decided', sets('plan.committed', { basis: 'human' }), 'no decision'],
    ['of another plan than the person chose', sets('plan.committed', planOf(1, 3), 2), 'person chose'],
    ["by a person, in the agents' name", sets('plan.committed', { acceptedBy: ['a', 'b'] }, 2), 'claims more'],
    [
      'on an edited acceptance',
      ({ said }) => change(said('2.2.a.1'), ({ envelope }) => Object.assign(envelope, { kind: 'ACCEPT' })),
      'forged',
    ],
    [
      'before the exchange has ended',
      ({ get, remove }) => remove(get('exchange.ended', 4)),
      'exchange.ended is missing',
    ],
    [
      'in a round that a bump should have voided',
      ({ get, remove }) => remove(get('acceptances.voided'), get('round.ended')),
      'has not ended',
    ],
    [
      'with an acceptance left out',
      ({ get, said, remove }) => remove(said('2.3.b.2')) && get('plan.committed'),
      'do not meet',
    ],
    [
      'with an earlier withdrawal left out',
      ({ said, remove }) => remove(said('2.2.a.1')) && said('2.3.a.1'),
      'other exchanges',
    ],
    [
      'with the turns reordered',
      ({ entries, said }) => {
        const [first, last] = [said('2.1.a.1'), said('2.1.b.1')];
        entries.splice(entries.indexOf(first), 0, ...entries.splice(entries.indexOf(last), 1));
        return first;
      },
      'roster order',
    ],
  ])('%s', (_name, forge, problem) => expectCaught(TEXT, forge, problem));

  test.each(['1', 'unknown'])('under a lowered rule, with simulator version %s', (domainVersion) => {
    const rule = { atLeast: 1, including: [] };
    const forge = ({ get }) => {
      change(get('incident.opened'), (data) =>
        Object.assign(data, { domainVersion, scenario: { ...data.scenario, rule } }),
      );
      get('round.started').data.rule = rule;
      return get('message');
    };
    expectCaught(TEXT, forge, 'another rule');
  });

  test('of any plan, under a hold that was never spelled out', () => {
    const forge = ({ get }) => {
      get('escalation.raised').data.options = [{ id: 'hold', label: 'Hold' }];
      get('escalation.decided').data.choice = 'hold';
      return get('plan.committed', 2);
    };
    expectCaught(TEXT, forge, 'chose to hold');
  });

  test('of a plan that the queued evidence had overtaken', async () => {
    const story = await new Story({ '2.1': agreeOn(5) }, { limits: { protectAfterVoids: 1 } }).run('exchange');
    await story.hold().report('e1', 'water', 2).run('exchange');
    await story.report('e2', 'water', 3).run();
    const forge = ({ get }) =>
      change(get('evidence.queued'), ({ evidence }) => Object.assign(evidence, { value: 8 })) && get('plan.committed');
    expectCaught(story.exportRecord(), forge, 'queued evidence');
  });
});

describe('a history that misleads', () => {
  test.each([
    ['an option that nobody put forward', setsOption({ ...planOf(1, 3), acceptedBy: [] }), 'put forward'],
    ['an option that shows one plan and commits another', setsOption({ plan: { height: 1 } }), 'plan hash'],
    ['an option with other supporters', setsOption({ acceptedBy: ['a'] }), 'who accepted'],
    [
      'an objection that nobody made',
      setsOption({ objections: [{ agent: 'a', grounds: 'cracks', text: '' }] }),
      'nobody made',
    ],
    ['acceptances that were never voided', sets('acceptances.voided', { acceptances: [] }), 'that stood'],
    [
      'scripted evidence that differs from the script',
      edits('state.bumped', ({ evidence }) => Object.assign(evidence, { value: 2 })),
      'not in the script',
    ],
    [
      'a round that goes past its scripted evidence',
      ({ get, remove }) => {
        remove(get('state.bumped'), get('round.started', 2));
        return Object.assign(get('message', 5), {
          type: 'exchange.ended',
          stateVersion: 1,
          round: 1,
          data: { exchange: 2 },
        });
      },
      '"rain" is missing',
    ],
    ['time that jumps over scripted evidence', sets('time.advanced', { toSeconds: 60 }), '"flood" is missing'],
    [
      'a close before the script has ended',
      ({ get, remove }) => Object.assign(remove(get('time.advanced'), get('time.advanced', 2)), { stateVersion: 2 }),
      '"flood" is missing',
    ],
    [
      'a round skipped with something to decide',
      ({ get }) => Object.assign(get('round.started'), { type: 'round.skipped', round: null, data: {} }),
      'something to decide',
    ],
    ['an agent left off the roster', edits('incident.opened', ({ agents }) => agents.pop()), "not the scenario's"],
  ])('%s', (_name, forge, problem) => expectCaught(TEXT, forge, problem));
});
