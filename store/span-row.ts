import { ERROR_TYPE, GEN_AI, MUSTER } from '../otel/names.ts';
import type { Tables } from './tables.ts';

type Row = Tables['spans'];
type Attributes = Record<string, unknown>;

export interface NewSpan {
  traceId: string;
  spanId: string;
  parentId: string | null;
  name: string;
  /** A span that a bump or a shutdown cut short is `cancelled`, which is no error. */
  status: Row['status'];
  /** What went wrong, in the error's own words. */
  detail: string | null;
  /** Since the epoch. */
  startMs: number;
  durationMs: number;
  attributes: Attributes;
  links: { traceId: string; spanId: string; attributes: Attributes }[];
  events: { name: string; atMs: number; attributes: Attributes }[];
}

/** The attributes that have a column, and so can be filtered by: the column, and the attribute that fills it. */
export const TEXT_FACETS = {
  operation: ['operation', GEN_AI.operation],
  incidentId: ['incident_id', GEN_AI.conversationId],
  agent: ['agent', GEN_AI.agentId],
  agentKind: ['agent_kind', MUSTER.agentKind],
  activity: ['activity', MUSTER.activity],
  errorClass: ['error_class', ERROR_TYPE],
  model: ['model', GEN_AI.requestModel],
  promptHash: ['prompt_hash', MUSTER.promptHash],
  planHash: ['plan_hash', MUSTER.planHash],
  evidenceId: ['evidence_id', MUSTER.evidenceId],
} as const;

export const NUMBER_FACETS = {
  round: ['round', MUSTER.round],
  exchange: ['exchange', MUSTER.exchange],
  stateVersion: ['state_version', MUSTER.stateVersion],
  attempt: ['attempt', MUSTER.attempt],
  inputTokens: ['input_tokens', GEN_AI.inputTokens],
  outputTokens: ['output_tokens', GEN_AI.outputTokens],
} as const;

export type Facets = Record<keyof typeof TEXT_FACETS, string | null> &
  Record<keyof typeof NUMBER_FACETS, number | null>;

export type StoredSpan = NewSpan & Facets;

export function rowOf({ traceId, spanId, parentId, name, status, startMs, durationMs, ...body }: NewSpan): Row {
  const row: Attributes = {
    trace_id: traceId,
    span_id: spanId,
    parent_id: parentId,
    name,
    status,
    start_ms: startMs,
    duration_ms: durationMs,
    body: JSON.stringify(body),
  };
  // One value that its column refuses would lose the whole batch.
  for (const [column, attribute] of Object.values(TEXT_FACETS)) {
    const value = body.attributes[attribute];
    row[column] = typeof value === 'string' ? value.replaceAll('\0', '') : null;
  }
  for (const [column, attribute] of Object.values(NUMBER_FACETS)) {
    const value = body.attributes[attribute];
    row[column] = typeof value === 'number' && (value | 0) === value ? value : null;
  }
  return row as Row;
}

export function spanOf(row: Row): StoredSpan {
  const facets = Object.entries({ ...TEXT_FACETS, ...NUMBER_FACETS }).map(([name, [column]]) => [name, row[column]]);
  return {
    traceId: row.trace_id,
    spanId: row.span_id,
    parentId: row.parent_id,
    name: row.name,
    status: row.status,
    startMs: row.start_ms,
    durationMs: row.duration_ms,
    ...Object.fromEntries(facets),
    ...JSON.parse(row.body),
  };
}
