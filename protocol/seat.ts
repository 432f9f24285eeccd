import type { TurnFailure } from './reducers/turn.ts';
import type { Step } from './step.ts';

/** The kind of a seat that a person holds. */
export const PERSON = 'person';

/**
 * A person's turn is two stored steps. The first sets the deadline. The second is their answer or their silence,
 * whichever is stored first, so an answer is never both acknowledged and too late.
 */
export const SEAT_STEPS = { opened: 1, ended: 2 } as const;

/** It fails the turn, which also withdraws what the person had accepted. */
export const NO_ANSWER = 'no-answer';

export function openedStep(dueAt: string): Step {
  return { outcome: 'continue', transcript: [{ dueAt }] };
}

export function dueAtIn(step: Step | undefined): string | undefined {
  return step?.outcome === 'continue' ? (step.transcript[0] as { dueAt?: string } | undefined)?.dueAt : undefined;
}

export function silenceOf(person: string, dueAt: string): TurnFailure {
  return { reason: NO_ANSWER, detail: `${person} had not answered by ${dueAt}.` };
}
