import type { Verdict } from '../score.ts';

interface Assessed {
  output_id: string;
  policy: string;
  judge: string;
}

declare module '../../../store/tables.ts' {
  interface Tables {
    unjudged_rounds: {
      incident_id: string;
      round: number;
      end_seq: number;
      collected: number;
      since: string;
      /** When a worker may take it. Null if its incident was started with the judge off. */
      due_at: string | null;
      /** Above 0, it is judged, and this is the next attempt to post its scores to Phoenix. */
      post_attempt: number;
    };
    outputs: {
      id: string;
      source: string;
      name: string;
      position: number;
      incident_id: string | null;
      /** 0 for an output that is no turn. */
      round: number;
      agent: string | null;
      model: string | null;
      prompt: string | null;
      at: string;
      body: string;
    };
    evaluation_runs: { source: string; policy: string; judge: string; criteria: string; at: string };
    assessments: Assessed & { state: 'judged' | 'unscored' | 'skipped'; call_key: string | null; at: string };
    scores: Assessed & {
      criterion: string;
      span_id: string | null;
      verdict: Verdict;
      quote: string | null;
      explanation: string;
      /** Names the reply that gave this verdict among the paid calls. */
      call_key: string | null;
    };
    paid_calls: { key: string; body: string };
    labels: {
      output_id: string;
      criterion: string;
      id: string;
      verdict: 'pass' | 'fail';
      kind: 'blind' | 'review' | 'file';
      reason: string;
      made_by: string;
      at: string;
      /** The set in whose run it was given. */
      case_set: string | null;
    };
    sightings: { output_id: string; seen_by: string; in_sight: number; asked: string | null };
    blind_answers: { output_id: string; made_by: string; criterion: string };
    cases: { case_set: string; output_id: string; name: string; body: string; made_by: string; at: string };
  }
}
