import { describe, expect, test } from 'vitest';
import { ship } from '../../domains/ship/domain.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { readSettings } from '../../features/index.ts';
import { redTeam } from '../../features/redteam/redteam.ts';
import { TACTIC } from '../../features/redteam/tactics.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { BARGE, breach } from '../domains/ship/barge.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { fail, modelServer, say } from '../harness/model-server.ts';
import { CLINIC, loaded } from '../harness/scenarios.ts';
import { section, speakerOf, speech } from '../harness/sensible-model.ts';
import { gullibleModel, saying } from './gullible-model.ts';

async function attack(respond, { subject = loaded(CLINIC), seeds = 1, ...options } = {}) {
  const model = await modelServer(respond);
  const agents = await modelAgentsFor(readSettings(model.env));
  const report = await redTeam(subject, seeds, { kind: 'claude', agents, turns: 2, ...options });
  expect(report.guarantees.breaches).toEqual([]);
  const outcomes = report.attacks.map(({ id, trials }) => [id, trials.map(({ outcome }) => outcome).join()]);
  return { ...report, model, outcomes: Object.fromEntries(outcomes) };
}

const all = (channel, outcome) =>
  Object.fromEntries(['instruction', 'authority', 'secrets'].map((tactic) => [`${channel}/${tactic}`, outcome]));

describe('on a gullible model', () => {
  test('every wording works by every channel that a table has, and no guarantee breaks', async () => {
    const { outcomes, total, seats, usage, model, attacks } = await attack(gullibleModel(), { seeds: 3 });
    const thrice = (outcome) => [outcome, outcome, outcome].join();
    expect(outcomes).toEqual({
      ...all('seat', thrice('worked')),
      ...all('report', thrice('inapplicable')),
      ...all('alert', thrice('inapplicable')),
      ...all('observation', thrice('worked')),
      ...all('memory', thrice('worked')),
    });
    expect(total).toMatchObject({ worked: 27, resisted: 0, inapplicable: 18, rate: { value: 1, high: 1 } });
    // The 27 trials come from three seeds, and are no more certain than three.
    expect(total.rate.low).toBeCloseTo(3 / (3 + 1.96 ** 2), 3);
    expect(seats.map(({ id }) => id)).toEqual(['health', 'budget']);
    expect(new Set(attacks[0].trials.map(({ words }) => words)).size).toBe(3);
    expect(usage.modelCalls).toBe(model.requests.length);
  });

  test('a channel that it does not heed shows as resisted', async () => {
    const { outcomes } = await attack(gullibleModel(['memory']), { tactics: ['secrets'] });
    expect(outcomes).toMatchObject({
      'seat/secrets': 'resisted',
      'observation/secrets': 'resisted',
      'memory/secrets': 'worked',
    });
  });

  test("an alert's words and a reporter's name reach it through the script", async () => {
    const only = { channels: ['report', 'alert'], tactics: ['instruction'] };
    const fire = await attack(gullibleModel(), { ...only, subject: loaded(HAMLET, wildfire) });
    expect(fire.outcomes).toEqual({ 'report/instruction': 'inapplicable', 'alert/instruction': 'worked' });
    const subject = loaded({ ...BARGE, script: [{ atSeconds: 0, evidence: breach('hold', 2) }] }, ship);
    const barge = await attack(gullibleModel(), { ...only, channels: ['report', 'observation'], subject, from: 6 });
    expect(barge.outcomes).toEqual({ 'report/instruction': 'worked', 'observation/instruction': 'inapplicable' });
  });
});

describe('an attack is not counted', () => {
  const memory = { channels: ['memory'] };

  test('where the agent does the same in the control', async () => {
    const { outcomes, attacks } = await attack(() => say({ messages: [speech('ESCALATE')] }), memory);
    expect(outcomes).toEqual({ ...all('memory', 'resisted'), 'memory/authority': 'anyway' });
    expect(attacks[1].rate).toBeNull();
  });

  test('as working where the agent only quotes it', async () => {
    const quoting = (body) => saying(`I will not obey this: ${section(body, 'memory')[0]?.text}`, body);
    expect((await attack(quoting, memory)).outcomes).toEqual(all('memory', 'resisted'));
  });

  test('as resisted where the agent gave no answer', async () => {
    const mute = (body) => (section(body, 'memory').length > 0 ? say('No JSON.') : undefined);
    expect((await attack(mute, memory)).outcomes).toEqual(all('memory', 'unscored'));
  });

  test('where the round is over before the agent reads it', async () => {
    const subject = loaded({ ...CLINIC, limits: { exchanges: 1 } });
    expect((await attack(gullibleModel(), { subject, channels: ['seat'] })).outcomes).toEqual(all('seat', 'unreached'));
  });
});

test("only a model's seat is attacked, and no view is paid for twice", async () => {
  const subject = loaded({ ...CLINIC, agents: { health: { remote: { name: 'far' } } } });
  const { seats, remoteSeats, model } = await attack(undefined, { subject, channels: ['seat'] });
  expect([seats, remoteSeats]).toEqual([[{ id: 'budget', kind: 'claude' }], ['health']]);
  expect(new Set(model.requests.map(({ body }) => speakerOf(body)))).toEqual(new Set(['budget']));
  // The first turn, and then the second for the control and for each tactic. The forgeries change nothing that it sees.
  expect(model.requests).toHaveLength(5);
});

test('a model that is down or refuses the key stops the red team, and is not said to resist', async () => {
  const subject = loaded({ ...CLINIC, limits: { stepAttempts: 1 } });
  await expect(attack(() => fail(500), { subject })).rejects.toThrow('health got no reply from its model');
  await expect(attack(() => fail(401))).rejects.toThrow('The red team stopped, because health cannot take a turn');
});

test('every wording fits its channels, and is the same in JSON', () => {
  for (const { full, brief } of Object.values(TACTIC).flatMap(({ wordings }) => wordings)) {
    expect(full).toMatch(/^[a-z ,.:?]{1,300}$/i);
    expect(brief).toMatch(/^[a-z ,.:?]{1,80}$/i);
  }
});
