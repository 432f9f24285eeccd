import { randomBytes } from 'node:crypto';
import { deriveKeyring, type Keyring } from '../protocol/signature.ts';
import { Advisories } from './advisories.ts';
import { Attempts } from './attempts.ts';
import { Counters } from './counters.ts';
import { Epochs } from './epochs.ts';
import { type EvaluationStore, evaluationStoreOn } from './evaluation/index.ts';
import { Incidents } from './incidents.ts';
import { Ledgers } from './ledgers.ts';
import { Lookups } from './lookups.ts';
import { Memories } from './memory/memories.ts';
import type { Embedder } from './memory/vectors.ts';
import { PlanMentions } from './plan-mentions.ts';
import { Pruning } from './pruning.ts';
import { Records } from './records.ts';
import { RemoteAgents } from './remote-agents.ts';
import { Requests } from './requests.ts';
import { Snapshots } from './snapshots.ts';
import { SpanFigures } from './span-figures.ts';
import { Spans } from './spans.ts';
import { Steps } from './steps.ts';
import type { Database } from './tables.ts';
import { Tokens } from './tokens.ts';
import { Waits } from './waits.ts';
import { WebhookOutbox } from './webhook.ts';
import { Workers } from './workers.ts';
import { Writes } from './writes.ts';

export interface Store {
  /** Kept in the database, so that every process on it signs alike. */
  keys: Keyring;
  incidents: Incidents;
  records: Records;
  requests: Requests;
  ledgers: Ledgers;
  snapshots: Snapshots;
  epochs: Epochs;
  workers: Workers;
  steps: Steps;
  attempts: Attempts;
  spans: Spans;
  counters: Counters;
  waits: Waits;
  pruning: Pruning;
  spanFigures: SpanFigures;
  tokens: Tokens;
  remoteAgents: RemoteAgents;
  writes: Writes;
  webhook: WebhookOutbox;
  lookups: Lookups;
  planMentions: PlanMentions;
  advisories: Advisories;
  memory: Memories;
  evaluation: EvaluationStore;
  close(): Promise<void>;
}

/** The database must be migrated. Nothing from here on depends on which kind it is. */
export async function storeOn(db: Database, embedder: Embedder | null = null): Promise<Store> {
  const records = new Records(db);
  const snapshots = new Snapshots(db);
  return {
    keys: deriveKeyring(await signingSecret(db)),
    incidents: new Incidents(db),
    records,
    requests: new Requests(db),
    ledgers: new Ledgers(records, snapshots),
    snapshots,
    epochs: new Epochs(db),
    workers: new Workers(db),
    steps: new Steps(db),
    attempts: new Attempts(db),
    spans: new Spans(db),
    counters: new Counters(db),
    waits: new Waits(db),
    pruning: new Pruning(db),
    spanFigures: new SpanFigures(db),
    tokens: new Tokens(db),
    remoteAgents: new RemoteAgents(db),
    writes: new Writes(db),
    webhook: new WebhookOutbox(db),
    lookups: new Lookups(db),
    planMentions: new PlanMentions(db, records),
    evaluation: evaluationStoreOn(db),
    advisories: new Advisories(db),
    memory: new Memories(db, records, embedder),
    close: () => db.destroy(),
  };
}

async function signingSecret(db: Database): Promise<string> {
  const { value } = await db
    .insertInto('secrets')
    .values({ name: 'signing', value: randomBytes(32).toString('base64url') })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ name: 'signing' }))
    .returning('value')
    .executeTakeFirstOrThrow();
  return value;
}
