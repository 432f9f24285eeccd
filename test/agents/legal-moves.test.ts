import { describe, expect, it } from 'vitest';
import { dieFrom } from '../../domains/kit/draws.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { table } from '../../domains/table/domain.ts';
import { readSettings } from '../../features/index.ts';
import { verifyRecord } from '../../features/records.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { preset, presetNames } from '../domains/incidents.ts';
import { modelServer, say } from '../harness/model-server.ts';
import { CLINIC, loaded } from '../harness/scenarios.ts';
import { section, speakerOf } from '../harness/sensible-model.ts';

const listsIn = ({ output_config: { format } }) =>
  format.schema.properties.moves.anyOf ?? [format.schema.properties.moves];
const offeredIn = (body) => listsIn(body).flatMap(({ items }) => items.enum);

async function play(setup, respond) {
  const model = await modelServer(respond, 'openai');
  const { openai } = await modelAgentsFor(readSettings(model.env));
  const incident = await new InProcessIncident({ ...setup, agentFor: () => openai }).run();
  return { incident, bodies: model.requests.map(({ body }) => body) };
}

describe('whatever fits the schema is a valid turn', () => {
  const firstPreset = (domain) =>
    preset(domain, presetNames(domain).find((name) => /normal|honest/.test(name)) ?? presetNames(domain)[0]);
  const secretive = { ...CLINIC, parties: CLINIC.parties.map((party) => ({ ...party, private: true })) };
  const setups = [
    ...BUILT_IN_DOMAINS.map((domain) => [domain.id, domain, firstPreset(domain), 1]),
    ['small tables', table, loaded(CLINIC).scenario, 15],
    ['private tables', table, loaded(secretive).scenario, 5],
  ];

  it.each(setups)('in %s', async (_name, domain, scenario, seeds) => {
    for (let seed = 1; seed <= seeds; seed++) {
      const die = dieFrom(seed);
      const anything = (body) => {
        const [{ items, maxItems }] = listsIn(body);
        return say({
          text: 'So.',
          moves: Array.from({ length: 1 + die(maxItems) }, () => items.enum[die(items.enum.length)]),
        });
      };
      const limits = { ...scenario.limits, rounds: 2, exchanges: 4 };
      const { incident, bodies } = await play({ domain, scenario: { ...scenario, limits } }, anything);

      expect(bodies.length).toBeGreaterThan(1);
      expect(bodies.filter(({ messages }) => messages.length > 1)).toEqual([]);
      expect(incident.entries.filter(({ type }) => type === 'turn.failed' || type === 'message.dropped')).toEqual([]);
      expect(verifyRecord(incident.exportRecord(), { domains: [domain] })).toMatchObject({ error: null });
      for (const body of bodies) expect(section(body, 'moves')[0]).toEqual(offeredIn(body));
    }
  });
});

it('the schema offers a move only while it is legal', async () => {
  // Budget's best deal is below health's threshold.
  const scripts = { budget: [['ACCEPT S1', 'SHARE_EVIDENCE budget:position:1']], health: [] };
  const { bodies, incident } = await play(loaded({ ...CLINIC, limits: { exchanges: 2 } }), (body) =>
    say({ text: 'So.', moves: scripts[speakerOf(body)].shift() ?? [] }),
  );
  const [budget, health] = ['budget', 'health'].map((id) =>
    bodies.filter((body) => speakerOf(body) === id).map(offeredIn),
  );
  const ofTable = (moves) => moves.filter((move) => / T\d/.test(move));

  expect(budget[0]).toEqual(
    expect.arrayContaining(['ACCEPT S1', 'PROPOSE S1', 'SHARE_EVIDENCE budget:position:1', 'ESCALATE']),
  );
  expect([ofTable(budget[0]), ofTable(budget[1]), ofTable(health[1])]).toEqual([
    [],
    ['WITHDRAW T1'],
    ['CHALLENGE T1 score:health'],
  ]);
  expect(budget[1].join()).not.toContain('SHARE_EVIDENCE');
  expect(incident.entries.filter(({ type }) => type === 'plan.committed')).toEqual([]);
});

it('an adviser is offered no acceptance', async () => {
  const agenda = (view) => ({ ...table.agenda(view), voters: [{ id: 'health', weight: 1 }], advisers: ['budget'] });
  const { bodies } = await play(loaded(CLINIC, { ...table, agenda }));
  const accepts = (id) => bodies.some((body) => speakerOf(body) === id && offeredIn(body).join().includes('ACCEPT'));
  expect([accepts('health'), accepts('budget')]).toEqual([true, false]);
});
