import type { Archive } from '../../service/process/archive.ts';
import type { StoredSpan } from '../../store/span-row.ts';
import type { Activity } from './activities.ts';
import type { Event } from './runs.ts';
import type { HistoryAttempt } from './shapes.ts';

export type Failure = NonNullable<NonNullable<Event['activityTaskFailedEventAttributes']>['failure']>;

/** A write is retried without limit, so only its latest attempts are listed. */
const ATTEMPTS_SHOWN = 100;
const SPANS_READ = 5_000;
const CLOCK_SKEW_MS = 5_000;

export function explainFailure(failure: Failure): { errorClass: string; detail: string } {
  if (failure.timeoutFailureInfo)
    return { errorClass: 'timeout', detail: `No worker finished it: ${failure.message}.` };
  if (failure.cause && !failure.applicationFailureInfo) return explainFailure(failure.cause);
  return { errorClass: failure.applicationFailureInfo?.type || 'fault', detail: failure.message ?? '' };
}

/** Temporal keeps only an activity's last failure. The others are in the store, as attempts and as spans. */
export class AttemptFinder {
  readonly #archive: Archive;
  readonly #incidentId: string;
  readonly #spans: StoredSpan[];

  private constructor(archive: Archive, incidentId: string, spans: StoredSpan[]) {
    this.#archive = archive;
    this.#incidentId = incidentId;
    this.#spans = spans;
  }

  /** For the activities of one run between two times. */
  static async open(
    archive: Archive,
    { incidentId, round, runId }: { incidentId: string; round: number | undefined; runId: string },
    { fromMs, toMs }: { fromMs: number; toMs: number },
  ): Promise<AttemptFinder> {
    const times = { fromMs: fromMs - CLOCK_SKEW_MS, toMs: toMs + CLOCK_SKEW_MS };
    const filter = { kind: 'activity', incidentId, round, outsideRounds: round === undefined, ...times } as const;
    const spans = await archive.store.spanFigures.behind(filter, SPANS_READ);
    return new AttemptFinder(
      archive,
      incidentId,
      spans.filter(({ attributes }) => attributes.run_id === runId),
    );
  }

  /** Attempts 1 to `count`, all of which failed. `last` is what Temporal says of the last. */
  async failed(activity: Activity, count: number, last: Failure | null | undefined): Promise<HistoryAttempt[]> {
    const { turn, step } = activity;
    const key = turn && count > 0 && { incidentId: this.#incidentId, ...turn, step };
    const stored = key ? await this.#archive.store.attempts.list(key) : [];
    const shown = Math.min(count, ATTEMPTS_SHOWN);
    return Array.from({ length: shown }, (_none, index) => {
      const attempt = count - shown + index + 1;
      const span = this.#spanOf(activity, attempt);
      const noted = stored.find((known) => known.attempt === attempt && known.errorClass);
      const said = attempt === count && last ? explainFailure(last) : undefined;
      const lost = { errorClass: 'lost', detail: 'It left no report: its worker stopped, or its span was not kept.' };
      const { errorClass, detail } = noted ?? said ?? (span?.errorClass ? span : lost);
      return { ...this.#placed(activity, attempt), ...(noted && { at: noted.at }), errorClass, detail: detail ?? '' };
    });
  }

  /** Of an activity that was cancelled, for which Temporal gives no count. */
  noted(activity: Activity): Promise<HistoryAttempt[]> {
    const failures = this.#spans.filter(
      (span) => span.attributes.temporalActivityId === activity.id && span.errorClass,
    );
    return this.failed(activity, Math.max(0, ...failures.map(({ attempt }) => attempt ?? 0)), null);
  }

  /** The attempt with which the activity ended. */
  last(activity: Activity, attempt: number, failure: Failure | null | undefined): HistoryAttempt {
    const result = failure ? explainFailure(failure) : { errorClass: null, detail: '' };
    return { ...this.#placed(activity, attempt), ...result };
  }

  #placed(activity: Activity, attempt: number): Omit<HistoryAttempt, 'errorClass' | 'detail'> {
    const span = this.#spanOf(activity, attempt);
    const at = span ? new Date(span.startMs).toISOString() : null;
    return { attempt, at, traceId: span?.traceId ?? null, spanId: span?.spanId ?? null };
  }

  #spanOf({ id }: Activity, attempt: number): StoredSpan | undefined {
    return this.#spans.find((span) => span.attributes.temporalActivityId === id && span.attempt === attempt);
  }
}
