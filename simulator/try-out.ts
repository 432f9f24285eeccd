import { z } from 'zod';
import { InvalidFigure, InvalidResult, invalidResult } from '../protocol/checked-domain.ts';
import type { Route } from '../protocol/domain.ts';
import { defineJob } from '../protocol/job.ts';
import { describeIssues } from '../protocol/message.ts';
import type { Situation } from '../protocol/record/situation.ts';

const valueSchema = z.unknown().refine((value) => value !== undefined, 'it returns nothing');

const observationsSchema = z.array(z.object({ id: z.string(), owner: z.string(), text: z.string() }));

/**
 * Calls each method of a domain once, and says which returns the wrong shape, or gives null. It runs before an incident
 * is stored, so that the mistake is not met halfway through a round. A method that throws, or gives a figure that is NaN,
 * may do so only on this input, and is left for the incident to meet.
 */
export const tryOutJob = defineJob(import.meta.url, function tryOut(situation: Situation): string | null {
  try {
    callEach(situation);
    return null;
  } catch (error) {
    return error instanceof InvalidResult && !(error instanceof InvalidFigure) ? error.message : null;
  }
});

function callEach({ setting, world }: Situation): void {
  const { domain, scenario, opening } = setting;
  const shaped = <Result>(method: string, schema: z.ZodType, result: Result): Result => {
    const { error } = schema.safeParse(result);
    if (error) throw invalidResult(domain, method, describeIssues(error));
    return result;
  };

  shaped('open', valueSchema, world);
  const open = shaped('publicView', valueSchema, domain.publicView(world));
  const observations = shaped('observations', observationsSchema, domain.observations(world));
  const view = shaped('withObservations', valueSchema, domain.withObservations(open, observations));
  const agenda = domain.agenda(open);
  const stranger = agenda?.voters.find(({ id }) => !opening.agents.some((agent) => agent.id === id));
  if (stranger) throw invalidResult(domain, 'agenda', `the voter "${stranger.id}" is not in the roster`);

  const hold = shaped('hold', valueSchema, domain.hold(view));
  const plan = shaped('normalise', valueSchema, domain.normalise(view, hold));
  domain.describePlan(view, plan);
  const committed = shaped('commit', valueSchema, domain.commit(world, plan));
  shaped('advance', valueSchema, domain.advance(committed, Math.min(0, domain.endSeconds(committed)), []));
  for (const { evidence } of scenario.script.slice(0, 1)) {
    domain.describeEvidence(evidence);
    const applied = domain.applyEvidence(world, evidence);
    if (applied.result === 'bumped') shaped('applyEvidence', z.object({ world: valueSchema }), applied);
  }
  domain.outcome(committed);
  domain.forecast(view, plan);

  const agent = agenda?.voters[0]?.id;
  if (agent === undefined) return;
  const findRoutes = (from: string, to: string): Route[] => domain.findRoutes?.(view, from, to) ?? [];
  shaped(
    'search',
    z.array(domain.planSchema),
    domain.search(view, { agent, concession: 1, exchange: 1, tabled: [], findRoutes }),
  );
}
