import type { SpanKind } from '../content/kind.ts';

declare module '../../../../store/tables.ts' {
  interface Tables {
    /** Apart from Muster's own spans, so that no sender can reach a figure, an alert or an incident. */
    received_spans: {
      trace_id: string;
      span_id: string;
      parent_id: string | null;
      service: string;
      name: string;
      kind: SpanKind;
      agent: string | null;
      model: string | null;
      error_class: string | null;
      /** All four are null if it reports no usage. */
      input_tokens: number | null;
      output_tokens: number | null;
      cache_read_tokens: number | null;
      cache_write_tokens: number | null;
      /** Null unless it has text to judge. */
      output_id: string | null;
      /** 1 if it came from a file. */
      imported: number;
      received_at: string;
      start_ms: number;
      duration_ms: number;
      body: string;
      content: string;
    };
    services: { name: string };
    unjudged_spans: {
      trace_id: string;
      span_id: string;
      service: string;
      output_id: string;
      /** 1 once its output is stored. */
      collected: number;
      attempts: number;
      due_at: string;
    };
  }
}
