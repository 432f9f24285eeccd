import type { Generated, Kysely } from 'kysely';
import type { AuditTables } from './audit-tables.ts';
import type { ServiceTables } from './service-tables.ts';
import type { TelemetryTables } from './telemetry-tables.ts';

// JSON is kept as text and times as ISO 8601 text, which SQLite and PostgreSQL both give back unchanged.

interface StepColumns {
  incident_id: string;
  round: number;
  exchange: number;
  agent: string;
}

interface UsageColumns {
  model_calls: number;
  input_tokens: number;
  output_tokens: number;
}

/** A feature declares its own tables into this. */
export interface Tables extends AuditTables, ServiceTables, TelemetryTables {
  secrets: { name: string; value: string };
  /** By the id of the incident. */
  erasures: { id: string; at: string; erased_by: string; forked_from: string | null; sweep_at: string | null };
  incidents: {
    id: string;
    domain: string;
    name: string;
    status: string;
    /** A hash of what was asked for, so that the same id cannot be resumed as something else. */
    fingerprint: string;
    setup: string;
    seq: number;
    hash: string | null;
    head: string;
    opened_at: string;
    updated_at: string;
    agent_kinds: string;
    /** The id of its parent, if it is a fork. */
    forked_from: string | null;
    /** These two are the writer's position. The epoch is null until the first resume. */
    epoch: string | null;
    writer_after: string | null;
    /** The cluster and the task queue on which that epoch's workflow runs. */
    home: string | null;
    /** The first run of that workflow, once it has started. */
    run_id: string | null;
    /** The latest entry after which the incident was seen to have nothing to do. */
    rested_seq: number | null;
  };
  entries: { incident_id: string; seq: number; type: string; request_id: string | null; body: string };
  batches: { incident_id: string; id: string; first_seq: number; last_seq: number; hash: string | null };
  content: { incident_id: string; ref: string; body: string };
  requests: {
    incident_id: string;
    id: string;
    hash: string;
    body: string;
    /** While it waits for its result: its place in the order of arrival. */
    pending: number | null;
    /** Why it will never have a result. */
    refusal: string | null;
  };
  workers: {
    id: string;
    home: string;
    abilities: string;
    incident_id: string | null;
    seen_at: string;
    /** These two are null for a worker of an older build. */
    identity: string | null;
    started_at: string | null;
  };
  snapshots: { incident_id: string; seq: number; domain_version: string | null; body: string };
  steps: StepColumns & UsageColumns & { step: number; body: string; active_ms: number };
  attempts: StepColumns &
    UsageColumns & {
      step: number;
      attempt: number;
      at: string;
      active_ms: number;
      error_class: string | null;
      detail: string;
      model: string | null;
      prompt_hash: string | null;
      trace_id: string | null;
      span_id: string | null;
      cache_read_tokens: number;
      cache_write_tokens: number;
      prompt: string | null;
      reply: string | null;
      /** Above 0 only if its server reported no usage. Budgets count it, and nothing else does. */
      estimated_tokens: Generated<number>;
      /** 1 if its tokens came after its round had ended. */
      late: Generated<number>;
    };
  recalls: StepColumns & { body: string };
  cursors: { follower: string; incident_id: string; seq: number; memo: string };
  late_messages: StepColumns & { body: string };
}

export type Database = Kysely<Tables>;
