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

const WORK: Record<string, (request: Request) => string> = {
  takeStep: ({ agent, step, exchange }) => `step ${step} of the turn of ${agent} in exchange ${exchange}`,
  recordExchange: ({ exchange }) => `checking and recording exchange ${exchange}`,
  writeRecord: ({ batch }) =>
    `writing to the record (${[...new Set(batch?.drafts.map(({ type }) => type))].join(', ')})`,
  assessEvidence: ({ check }) => `reading the inbox (${check?.ids?.slice(0, 5).join(', ')})`,
  prepareRound: () => 'working out who decides the next round',
  gatePlan: ({ check }) =>
    `the gate's check of plan ${check?.planHashes?.map((hash) => hash.slice(0, 7)).join(' or ') ?? 'agreed'}`,
  weighDecision: () => "weighing a person's decision",
  watchDeadline: () => 'seeing whether the standing instruction is due',
  frameEscalation: () => 'laying out the trade-off for a person',
  advanceTime: () => 'moving simulated time on',
  draftAdvisory: ({ audience, step }) => `draft ${step} of the advisory for ${audience}`,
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
  const name = activityType?.name ?? '';
  const request = requestSchema.safeParse(valueIn(input)).data ?? {};
  const { round, exchange, agent, step } = request;
  return {
    id: activityId ?? '',
    work: WORK[name]?.(request) ?? `the activity ${name}`,
    turn: round && exchange && agent ? { round, exchange, agent } : null,
    step,
  };
}
