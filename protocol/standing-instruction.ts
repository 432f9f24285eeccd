import { z } from 'zod';
import type { Forecast } from './forecast.ts';
import { leastBadFirst } from './least-bad.ts';
import type { DataOf } from './record/entry.ts';
import type { OpenEscalation } from './record/ledger.ts';
import type { Request } from './request.ts';
import { type Scenario, STANDING_CHOICES } from './scenario.ts';
import { HOLD } from './standing-options.ts';

export const deadlineSchema = z.object({
  at: z.iso.datetime().describe('When the standing instruction takes effect, unless a person has answered.'),
  choose: z.enum(STANDING_CHOICES),
  choice: z.string().describe('The id of the option that it will take.'),
  by: z.string().describe('Who left it.'),
});

export type Deadline = z.infer<typeof deadlineSchema>;
type Opening = Pick<DataOf<'incident.opened'>, 'scenario' | 'by'>;

/**
 * What the standing instruction will do about this escalation, if anything. A domain's question has no plan to choose, a fault
 * of the simulator would only recur, and after a fatal failure, such as a refused key, the agents have not been heard. So
 * those wait for a person.
 */
export function deadlineOf({ scenario, by }: Opening, escalation: OpenEscalation): Deadline | null {
  const { unanswered } = scenario as Scenario;
  const { subject, cause, fatal, options, raisedAt } = escalation;
  if (!unanswered || !raisedAt || subject !== null || cause === 'fault' || fatal) return null;
  const { afterSeconds, choose } = unanswered;
  // Where the simulator has no figures for holding, that cannot be ranked, and so is only the last resort.
  const hasFigures = ({ metrics }: Forecast): boolean => Object.keys(metrics).length > 0;
  const anyHasFigures = options.some(({ forecast }) => forecast && hasFigures(forecast));
  const feasible = options.flatMap(({ forecast, ...option }) =>
    forecast?.violations.length === 0 && hasFigures(forecast) === anyHasFigures ? { ...option, forecast } : [],
  );
  const choice = (choose === 'least-bad' && leastBadFirst(feasible)[0]?.id) || HOLD.id;
  return { at: new Date(Date.parse(raisedAt) + Math.ceil(1000 * afterSeconds)).toISOString(), choose, choice, by };
}

/** The decision that carries the instruction out. Its id has a colon, which no person's can have. */
export function standingRequest(
  { escalationId, stateVersion }: OpenEscalation,
  { at, choose, choice, by }: Deadline,
): Extract<Request, { kind: 'decision' }> {
  return {
    kind: 'decision',
    by,
    reason: `Nobody answered in time, and the standing instruction is "${choose}".`,
    decision: { id: `standing:${escalationId}`, escalationId, stateVersion, choice, dueAt: at },
  };
}
