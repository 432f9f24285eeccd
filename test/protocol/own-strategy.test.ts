import { expect, test } from 'vitest';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { levee } from '../simulation/levee.ts';

test("the rule agent follows a domain's own strategy, on its own view and through the usual checks", async () => {
  const speak = ({ known: [{ need }] }) =>
    [need - 1, 7].flatMap((height) => ['PROPOSE', 'ACCEPT'].map((kind) => ({ kind, plan: { height }, text: '' })));
  const scenario = levee.scenarioSchema.parse({ domain: 'levee', name: 'Own', voters: [{ id: 'a', need: 4 }] });
  const { entries } = await new InProcessIncident({ domain: { ...levee, speak }, scenario }).run();
  const said = entries.filter(({ type }) => type === 'message').map(({ data }) => data.envelope);
  expect(said.map(({ kind, plan }) => [kind, plan?.height])).toEqual([
    ['PROPOSE', 3],
    ['PROPOSE', 7],
    ['ACCEPT', undefined],
  ]);
});
