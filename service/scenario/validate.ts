import { z } from 'zod';
import type { Source } from '../../files/document.ts';
import { problemsOf, refuseProblems, unknownWord } from '../../files/problems.ts';
import { isRecord, type Shape, tidy, withoutAnchorFields } from '../../files/shape.ts';
import { spelling } from '../../files/spelling.ts';
import { checked, InvalidResult } from '../../protocol/checked-domain.ts';
import type { Domain } from '../../protocol/domain.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Scenario } from '../../protocol/scenario.ts';

export interface LoadedScenario {
  domain: Domain;
  scenario: Scenario;
}

/** The JSON Schema of what a user may write, for editors. */
export function scenarioJsonSchema(domains: readonly Domain[]): Shape[number] {
  const schema = z.toJSONSchema(z.union(domains.map(({ scenarioSchema }) => scenarioSchema)), {
    io: 'input',
    target: 'draft-7',
  });
  domains.forEach(({ attachments = [] }, index) => {
    const { properties = {} } = schema.anyOf?.[index] ?? {};
    const fileName = { type: 'string', description: 'The name of a JSON file, from the folder of this one.' } as const;
    for (const field of attachments) properties[field] = { anyOf: [fileName, Object(properties[field])] };
  });
  return schema;
}

export function validateScenario(source: Source, domains: readonly Domain[]): LoadedScenario {
  if (!isRecord(source.value)) {
    throw refuseProblems(source, [
      { path: [], text: 'is not a scenario. Start it with a line such as "domain: table".' },
    ]);
  }
  const { $schema: _editorHint, ...fields } = source.value;
  const named = Object.entries(fields).find(([key]) => spelling(key) === 'domain')?.[1];
  const domain = domains.find(({ id }) => typeof named === 'string' && spelling(id) === spelling(named));
  if (!domain)
    throw refuseProblems(source, [
      {
        path: ['domain'],
        text: unknownWord(
          named,
          domains.map(({ id }) => id),
        ),
      },
    ]);

  const shape = [z.toJSONSchema(domain.scenarioSchema, { io: 'input' })];
  const parsed = domain.scenarioSchema.safeParse(tidy(withoutAnchorFields(fields, shape), shape, source.typed), {
    reportInput: true,
  });
  if (!parsed.success) throw refuseProblems(source, problemsOf(parsed.error.issues, shape));

  const roster = rosterOf(domain, parsed.data);
  const strangers = Object.keys(parsed.data.agents).filter((id) => !roster.includes(id));
  const { agents, limits } = parsed.data;
  const awaited = limits.unattended ? Object.keys(agents).filter((id) => agents[id]?.person) : [];
  const problems = [
    ...strangers.map((id) => ({ path: ['agents', id], text: unknownWord(id, roster) })),
    ...awaited.map((id) => ({
      path: ['agents', id, 'person'],
      text: 'an unattended run waits for nobody. Remove this, or "limits.unattended".',
    })),
  ];
  if (problems.length === 0) return { domain, scenario: parsed.data };
  throw refuseProblems(source, problems);
}

function rosterOf(domain: Domain, scenario: Scenario): string[] {
  try {
    return checked(domain)
      .roster(scenario)
      .map(({ id }) => id);
  } catch (error) {
    throw error instanceof InvalidResult ? new Refusal('invalid', error.message) : error;
  }
}
