import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Store } from '../../../store/store.ts';
import { evaluationOf } from '../store/index.ts';
import type { Output } from '../store/outputs.ts';
import { descendantsIn, subjectOfSpan } from './content/subject.ts';
import { serviceSource, spanOutput } from './span.ts';
import { SpanQueue, type Waiting } from './store/queue.ts';
import { ReceivedSpans } from './store/spans.ts';

const SPANS_AT_ONCE = 50;

/** Stores as outputs some of the spans that wait: of those that are due, or of one service. Gives their sources. */
export async function collectSome(store: Store, service?: string): Promise<string[]> {
  const queue = new SpanQueue(store.db);
  const waiting = await queue.uncollected(SPANS_AT_ONCE, service);
  if (waiting.length === 0) return [];
  const outputs: Output[] = [];
  for (const span of waiting) outputs.push(...(await outputOf(new ReceivedSpans(store.db), span)));
  await evaluationOf(store).outputs.add(outputs);
  await queue.markCollected(waiting);
  return [...new Set(waiting.map((span) => serviceSource(span.service)))];
}

async function outputOf(spans: ReceivedSpans, { trace_id: traceId, span_id: spanId }: Waiting): Promise<Output[]> {
  await yieldToOthers();
  const span = await spans.find({ traceId, spanId });
  if (!span) return [];
  const below = span.content.kind === 'agent' ? descendantsIn(await spans.outline(traceId))(spanId) : [];
  const spanIds = below.map((inner) => inner.spanId);
  const subject = await subjectOfSpan(span.content, spans.contents(traceId, spanIds));
  return [spanOutput(serviceSource(span.service), span, subject)];
}
