export interface TelemetryTables {
  spans: {
    span_id: string;
    trace_id: string;
    parent_id: string | null;
    name: string;
    status: 'ok' | 'error' | 'cancelled';
    start_ms: number;
    duration_ms: number;
    operation: string | null;
    incident_id: string | null;
    round: number | null;
    exchange: number | null;
    state_version: number | null;
    agent: string | null;
    agent_kind: string | null;
    activity: string | null;
    attempt: number | null;
    error_class: string | null;
    model: string | null;
    prompt_hash: string | null;
    plan_hash: string | null;
    evidence_id: string | null;
    input_tokens: number | null;
    output_tokens: number | null;
    body: string;
  };
  /** It holds no words and names no incident, so it outlasts both. */
  model_calls: {
    id: string;
    purpose: string;
    /** This and the duration may be null for a call that an older build made. */
    kind: string | null;
    model: string;
    start_ms: number;
    duration_ms: number | null;
    error_class: string | null;
    /** Cache reads and writes included. */
    input_tokens: number;
    output_tokens: number;
    cache_read_tokens: number;
    cache_write_tokens: number;
    without_usage: number;
  };
  held_rounds: { incident_id: string; round: number; holder: string };
  /** `labels` is canonical JSON. */
  counters: { name: string; labels: string; value: number; since: string };
  export_failures: { exporter: string; failures: number; at: string; detail: string };
}
