import { randomBytes } from 'node:crypto';
import { deriveKeyring, type Keyring } from '../protocol/signature.ts';
import { Attempts } from './attempts.ts';
import { Counters } from './counters.ts';
import { Epochs } from './epochs.ts';
import { Erasures } from './erasures.ts';
import { Cursors } from './followers.ts';
import { Forecasts } from './forecasts.ts';
import { Incidents } from './incidents.ts';
import { Keyrings } from './keyrings.ts';
import { Ledgers } from './ledgers.ts';
import { Lookups } from './lookups.ts';
import { ModelCalls } from './model-calls.ts';
import { PlanMentions } from './plan-mentions.ts';
import { Pruning } from './pruning.ts';
import { Recalls } from './recalls.ts';
import { Records } from './records.ts';
import { RemoteAgents } from './remote-agents.ts';
import { Requests } from './requests.ts';
import { OutsideSimulators } from './simulators.ts';
import { Snapshots } from './snapshots.ts';
import { SpanFigures } from './span-figures.ts';
import { Spans } from './spans.ts';
import { Steps } from './steps.ts';
import type { Database } from './tables.ts';
import { Workers } from './workers.ts';
import { Writes } from './writes.ts';

export interface Store {
  /** For features, which keep their own tables. */
  db: Database;
  cursors: Cursors;
  recalls: Recalls;
  /** The first keys, which name the installation and seal its payloads for good. Sign with those of `keyrings`. */
  keys: Keyring;
  /** Kept in the database, so that every process on it signs alike. */
  keyrings: Keyrings;
  incidents: Incidents;
  records: Records;
  requests: Requests;
  ledgers: Ledgers;
  snapshots: Snapshots;
  epochs: Epochs;
  workers: Workers;
  steps: Steps;
  attempts: Attempts;
  modelCalls: ModelCalls;
  spans: Spans;
  counters: Counters;
  pruning: Pruning;
  erasures: Erasures;
  spanFigures: SpanFigures;
  remoteAgents: RemoteAgents;
  simulators: OutsideSimulators;
  forecasts: Forecasts;
  writes: Writes;
  lookups: Lookups;
  planMentions: PlanMentions;
  close(): Promise<void>;
}

/** The database must be migrated. Nothing from here on depends on which kind it is. */
export async function storeOn(db: Database): Promise<Store> {
  const records = new Records(db);
  const snapshots = new Snapshots(db);
  const cursors = new Cursors(db);
  const keys = await keysIn(db);
  return {
    db,
    cursors,
    recalls: new Recalls(db),
    keys,
    keyrings: new Keyrings(db, keys),
    incidents: new Incidents(db),
    records,
    requests: new Requests(db),
    ledgers: new Ledgers(records, snapshots),
    snapshots,
    epochs: new Epochs(db),
    workers: new Workers(db),
    steps: new Steps(db),
    attempts: new Attempts(db),
    modelCalls: new ModelCalls(db),
    spans: new Spans(db),
    counters: new Counters(db),
    pruning: new Pruning(db),
    erasures: new Erasures(db),
    spanFigures: new SpanFigures(db),
    remoteAgents: new RemoteAgents(db),
    simulators: new OutsideSimulators(db),
    forecasts: new Forecasts(db),
    writes: new Writes(db),
    lookups: new Lookups(db),
    planMentions: new PlanMentions(db, cursors),
    close: () => db.destroy(),
  };
}

export async function keysIn(db: Database): Promise<Keyring> {
  const { value } = await db
    .insertInto('secrets')
    .values({ name: 'signing', value: randomBytes(32).toString('base64url') })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ name: 'signing' }))
    .returning('value')
    .executeTakeFirstOrThrow();
  return deriveKeyring(value);
}
