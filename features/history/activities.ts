import { z } from 'zod';
import { type Event, valueIn } from './runs.ts';
import type { TurnKey } from './shapes.ts';

const requestSchema = z
  .object({
    round: z.int(),
    exchange: z.int(),
    agent: z.string(),
    step: z.int(),
    audience: z.string(),
    batch: z.object({ drafts: z.array(z.object({ type: z.string() })) }),
    check: z.object({ ids: z.array(z.string()).optional(), planHashes: z.array(z.string()).optional() }),
  })
  .partial();

type Request = z.infer<typeof requestSchema>;

const listed = (items: string[] | undefined): string => (items ? ` (${items.join(', ')})` : '');

const WORK: Record<string, (request: Request) => string> = {
  takeStep: ({ agent, step, exchange }) =>
    agent ? `step ${step} of the turn of ${agent} in exchange ${exchange}` : "a step of an agent's turn",
  recordExchange: ({ exchange }) => `checking and recording ${exchange ? `exchange ${exchange}` : 'an exchange'}`,
  writeRecord: ({ batch }) =>
    `writing to the record${listed(batch && [...new Set(batch.drafts.map(({ type }) => type))])}`,
  assessEvidence: ({ check }) => `reading the inbox${listed(check?.ids?.slice(0, 5))}`,
  prepareRound: () => 'working out who decides the next round',
  gatePlan: ({ check }) =>
    `the gate's check of ${check?.planHashes ? `plan ${check.planHashes.map((hash) => hash.slice(0, 7)).join(' or ')}` : 'the plan'}`,
  weighDecision: () => "weighing a person's decision",
  watchDeadline: () => 'seeing whether the standing instruction is due',
  frameEscalation: () => 'laying out the trade-off for a person',
  advanceTime: () => 'moving simulated time on',
  draftAdvisory: ({ audience, step }) => `draft ${step} of the advisory for ${audience}`,
  findArrival: () => 'seeing what the parent of this fork met next',
  concludeIncident: () => 'reading the outcome',
};

export interface Activity {
  id: string;
  /** Such as "moving simulated time on". */
  work: string;
  turn: TurnKey | null;
  step: number | undefined;
}

export function activityOf(scheduled: Event | undefined): Activity {
  const { activityId, activityType, input } = scheduled?.activityTaskScheduledEventAttributes ?? {};
  return { id: activityId ?? '', ...described(activityType?.name ?? '', valueIn(input)) };
}

/** A marker holds no request, so all that is known is the name, and what the answer says. */
export function localActivityOf({
  markerRecordedEventAttributes: marker,
}: Event): Omit<Activity, 'id'> & { isFinished: boolean } {
  const name = z.object({ activity_type: z.string() }).safeParse(valueIn(marker?.details?.data)).data?.activity_type;
  const place = z.object({ place: z.looseObject({}) }).safeParse(valueIn(marker?.details?.result)).data?.place;
  return { ...described(name ?? '', place), isFinished: place !== undefined };
}

function described(name: string, given: unknown): Omit<Activity, 'id'> {
  const request = requestSchema.safeParse(given).data ?? {};
  const { round, exchange, agent, step } = request;
  return {
    work: WORK[name]?.(request) ?? `the activity ${name}`,
    turn: round && exchange && agent ? { round, exchange, agent } : null,
    step,
  };
}
