import type { Store } from '../../store/store.ts';
import { SCORE_VALUES } from './event.ts';
import type { Scorer } from './scorer.ts';
import { evaluationOf } from './store/index.ts';
import type { OutputScope } from './store/outputs.ts';

const ANNOTATIONS_PER_POST = 500;
const POST_TIMEOUT_MS = 10_000;

export interface Phoenix {
  url: string;
  apiKey: string | undefined;
  /** An explanation may repeat what an agent saw, so it leaves only by the opt-in for prompts and replies. */
  withExplanations: boolean;
}

/** Posts stored scores as span annotations. A repeat updates them in place. A failure is counted, and thrown. */
export async function postToPhoenix(
  store: Store,
  phoenix: Phoenix,
  scorer: Scorer,
  scope: OutputScope,
  signal?: AbortSignal,
): Promise<void> {
  const assessments = await evaluationOf(store).scores.of(scope, scorer.key);
  const annotations = (await evaluationOf(store).outputs.list(scope)).flatMap(({ id, turn }) =>
    (turn?.spanId ? (assessments.get(id)?.scores ?? []) : []).map(({ criterion, verdict, explanation }) => ({
      span_id: turn?.spanId,
      name: criterion,
      annotator_kind: scorer.grader.judge.kind === 'rules' ? 'CODE' : 'LLM',
      result: { label: verdict, score: SCORE_VALUES[verdict], ...(phoenix.withExplanations && { explanation }) },
      identifier: `${scorer.key.policy} ${scorer.key.judge}`,
    })),
  );
  try {
    for (let start = 0; start < annotations.length; start += ANNOTATIONS_PER_POST) {
      await post(phoenix, annotations.slice(start, start + ANNOTATIONS_PER_POST), signal);
    }
  } catch (error) {
    signal?.throwIfAborted();
    const detail = `Phoenix did not take the scores: ${error instanceof Error ? error.message : error}`;
    await store.counters.failExport('phoenix', detail);
    throw new Error(detail);
  }
}

async function post({ url, apiKey }: Phoenix, data: object[], signal: AbortSignal | undefined): Promise<void> {
  const timeout = AbortSignal.timeout(POST_TIMEOUT_MS);
  const response = await fetch(`${url.replace(/(\/v1\/traces)?\/?$/, '')}/v1/span_annotations`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({ data }),
    redirect: 'error',
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
