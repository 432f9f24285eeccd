import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { Refusal } from '../protocol/refusal.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The command was asked to stop, and did. */
export class Interrupted extends Error {
  readonly signal: (typeof STOP_SIGNALS)[number];

  constructor(signal: Interrupted['signal']) {
    super("Stopped. Nothing is lost: run the same scenario with --id and the incident's id to go on from here.");
    this.signal = signal;
  }
}

/** 2 for bad input or usage, and 1 for a fault. */
export function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof Interrupted) return 128 + constants.signals[error.signal];
  return error instanceof Refusal ? 2 : 1;
}

/** An error's message, followed by its causes'. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = error.cause === undefined ? '' : describeError(error.cause);
  return cause === '' || error.message.includes(cause) ? error.message : `${error.message}: ${cause}`;
}
