import type { MessagePort } from 'node:worker_threads';
import type { Questions } from '../domains/external/wire.ts';
import type { DataOf } from '../protocol/record/entry.ts';
import type { Place } from '../protocol/record/fold.ts';
import type { StoredSnapshot } from '../store/snapshots.ts';
import type { Edition } from './outside/asker.ts';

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
  /** Of an incident whose simulator is another program. */
  outside: Edition | undefined;
  /** Of an incident that is not stored yet. The job then runs on its first situation. */
  opening?: DataOf<'incident.opened'>;
  /** First null, as the job begins, and then `StoreQuestion`s, one at a time. */
  port: MessagePort;
}

/** A thread has no database of its own. */
export type StoreQuestion =
  | { ask: 'entries'; afterSeq: number; toSeq: number }
  | { ask: 'snapshot'; toSeq: number }
  | { ask: 'save'; snapshot: StoredSnapshot }
  | { ask: 'forecasts'; questions: Questions };

/** An error loses its class on the way between threads, so its kind travels beside it. */
export type ThreadResult =
  | { output: unknown }
  | { failure: 'unreadable' | 'invalid' | 'thrown' | 'other-version'; message: string; stack: string | undefined };
