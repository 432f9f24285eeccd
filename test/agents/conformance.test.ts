import { describe, expect, it } from 'vitest';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { table } from '../../domains/table/domain.ts';
import { readSettings } from '../../features/index.ts';
import { verifyRecord } from '../../features/records.ts';
import { AGENT_KINDS } from '../../protocol/scenario.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { preset, presetNames } from '../domains/incidents.ts';
import { modelServer } from '../harness/model-server.ts';
import { budgetNeeds, CLINIC, DEADLOCK, loaded } from '../harness/scenarios.ts';

const modelOf = async (kind) => (await modelAgentsFor(readSettings((await modelServer(undefined, kind)).env)))[kind];

/** Add a kind of agent here, and it is held to all that follows. */
const KINDS = {
  rules: async () => rulesAgent,
  claude: () => modelOf('claude'),
  openai: () => modelOf('openai'),
};

const typed = ({ entries }, ...types) => entries.filter(({ type }) => types.includes(type));
const said = (incident) => typed(incident, 'message').map(({ data }) => data.envelope);

it('covers every kind of agent', () => {
  expect(Object.keys(KINDS)).toEqual([...AGENT_KINDS]);
});

describe.each(Object.entries(KINDS))('an agent of the kind %s', (_kind, make) => {
  async function run(setup, agentFor = (_id, agent) => agent) {
    const agent = await make();
    const incident = await new InProcessIncident({ ...setup, agentFor: (id) => agentFor(id, agent) }).run();
    expect(typed(incident, 'turn.failed', 'plan.rejected')).toEqual([]);
    expect(verifyRecord(incident.exportRecord(), { domains: [setup.domain] })).toMatchObject({ error: null });
    return incident;
  }

  it.each(BUILT_IN_DOMAINS.map((domain) => [domain.id, domain]))('reaches an agreement in %s', async (_id, domain) => {
    const names = presetNames(domain);
    const scenario = preset(domain, names.find((name) => /normal|honest/.test(name)) ?? names[0]);
    const incident = await run({ domain, scenario: { ...scenario, limits: { ...scenario.limits, rounds: 2 } } });
    expect(typed(incident, 'plan.committed')[0]).toMatchObject({ data: { basis: 'agreement' } });
  });

  it('sends nothing that is dropped, and agrees again after evidence', async () => {
    const script = [{ after: { round: 1, exchange: 1 }, evidence: budgetNeeds('e', 40) }];
    const incident = await run(loaded({ ...CLINIC, script }));
    expect(typed(incident, 'message.dropped')).toEqual([]);
    expect(typed(incident, 'plan.committed')).toMatchObject([{ stateVersion: 2 }]);
  });

  it('agrees with a rule-based agent', async () => {
    const incident = await run(loaded(CLINIC), (id, agent) => (id === 'health' ? rulesAgent : agent));
    expect(typed(incident, 'plan.committed')).toHaveLength(1);
  });

  it('leaves a deadlock to a person, with the evidence that proves it', async () => {
    const incident = await run(loaded(DEADLOCK));
    expect(typed(incident, 'plan.committed', 'escalation.raised')).toMatchObject([{ data: { proved: true } }]);
  });

  it('speaks as an adviser, and never accepts', async () => {
    const agenda = (view) => ({ ...table.agenda(view), voters: [{ id: 'health', weight: 1 }], advisers: ['budget'] });
    const incident = await run(loaded(CLINIC, { ...table, agenda }));
    const advice = said(incident).filter(({ from }) => from === 'budget');
    expect(advice.map(({ kind }) => kind)).toContain('PROPOSE');
    expect(typed(incident, 'message.dropped')).toEqual([]);
    expect(typed(incident, 'plan.committed')).toMatchObject([{ data: { acceptedBy: ['health'] } }]);
  });

  it('keeps nothing from one incident to the next', async () => {
    const agent = await make();
    const again = () => run(loaded(CLINIC), () => agent);
    expect(said(await again())).toEqual(said(await again()));
  });
});
