import type { MessagePort } from 'node:worker_threads';
import type { Place } from '../protocol/record/fold.ts';
import type { StoredSnapshot } from '../store/snapshots.ts';

// What passes between the pool and its threads.

export interface ThreadSetup {
  configFile: string | undefined;
}

export interface ThreadTask {
  module: string;
  name: string;
  input: unknown;
  incidentId: string;
  place: Place;
  domain: { id: string; version: string };
  /** For `StoreQuestion`s, one at a time. */
  port: MessagePort;
}

/** A thread has no database of its own. */
export type StoreQuestion =
  | { ask: 'entries'; afterSeq: number; toSeq: number }
  | { ask: 'snapshot'; toSeq: number }
  | { ask: 'save'; snapshot: StoredSnapshot };

/** An error loses its class on the way between threads, so its kind travels beside it. */
export type ThreadResult =
  | { output: unknown }
  | { failure: 'unreadable' | 'invalid' | 'thrown' | 'other-version'; message: string; stack: string | undefined };
