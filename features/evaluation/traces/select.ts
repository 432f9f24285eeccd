import { basename } from 'node:path';
import { suggest } from '../../../files/spelling.ts';
import { readText } from '../../../files/text.ts';
import { hashOf } from '../../../protocol/canonical.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Store } from '../../../store/store.ts';
import { CASE_LIMITS } from '../cases/case.ts';
import type { Subject } from '../score.ts';
import { evaluationOf } from '../store/index.ts';
import type { Output } from '../store/outputs.ts';
import { collectSome } from './collect.ts';
import { descendantsIn, subjectOfSpan } from './content/subject.ts';
import { TRACE_LIMITS } from './limits.ts';
import { documentsIn } from './otlp/json.ts';
import { spansIn } from './otlp/spans.ts';
import { type ReceivedSpan, serviceSource, spanOutput } from './span.ts';
import { ReceivedSpans } from './store/spans.ts';

/** An agent's context repeats the spans below it, so the contexts can add up to far more than the file. */
const ALL_CONTEXTS_LENGTH = 4 * TRACE_LIMITS.file.bytes;

interface TraceFile {
  source: string;
  /** In the order of the file. */
  outputs: Output[];
  spans: ReceivedSpan[];
  ignored: string[];
}

/** Each edition of a file is a source of its own, so that an edited span is never given the old text's verdicts. */
export async function readTraceFile(file: string): Promise<TraceFile> {
  const bounds = TRACE_LIMITS.file;
  const { spans, problems } = await spansIn(documentsIn(await readText(file, bounds.bytes), file, bounds), bounds);
  if (problems[0] !== undefined) throw new Refusal('invalid', problems[0]);
  const cases = await casesOf(spans, file);
  const edition = hashOf(cases.map(({ span, subject }) => hashOf([span.service, span.traceId, span.spanId, subject])));
  const source = `traces:${basename(file)}@${edition.slice(0, 8)}`;
  const hasSeveralServices = new Set(cases.map(({ span }) => span.service)).size > 1;
  const names = new Set<string>();
  const outputs = cases.map(({ span, subject }, position): Output => {
    const name = names.has(span.spanId) ? `${span.spanId}@${span.traceId}` : span.spanId;
    names.add(name);
    // So the rates by agent of such a file are also by service.
    const agent = hasSeveralServices ? [span.service, span.agent ?? []].flat().join(' / ') : span.agent;
    return { ...spanOutput(source, { ...span, agent }, subject), name, position };
  });
  const silent = spans.filter(({ content }) => ['model', 'agent'].includes(content.kind)).length - cases.length;
  const ignored = `${silent} model or agent ${silent === 1 ? 'span that has' : 'spans that have'} no output text`;
  return { source, outputs, spans, ignored: silent > 0 ? [ignored] : [] };
}

async function casesOf(spans: ReceivedSpan[], file: string): Promise<{ span: ReceivedSpan; subject: Subject }[]> {
  const spoken = spans.filter(({ content }) => content.output !== '');
  if (spans.length === 0) throw new Refusal('invalid', `${file}: has no spans.`);
  if (spoken.length === 0) {
    const advice = 'Turn on the capture of message content in the application, and export the trace again.';
    throw new Refusal('invalid', `${file}: has no model or agent span with output text. ${advice}`);
  }
  if (spoken.length > CASE_LIMITS.cases) {
    throw new Refusal('invalid', `${file}: has more than the limit of ${CASE_LIMITS.cases} cases. Split it.`);
  }
  // With its trace's id before it, a span's id is unique in the file, so one tree serves for every trace.
  const below = descendantsIn(
    spans.map(({ traceId, spanId, parentId, startMs, content }) => ({
      spanId: traceId + spanId,
      parentId: parentId && traceId + parentId,
      startMs,
      content,
    })),
  );
  const cases = [];
  let length = 0;
  for (const span of spoken) {
    const inner = below(span.traceId + span.spanId).map(({ content }) => content);
    const subject = await subjectOfSpan(span.content, inner);
    length += subject.context.length;
    if (length > ALL_CONTEXTS_LENGTH) {
      throw new Refusal('invalid', `${file}: gives over ${ALL_CONTEXTS_LENGTH} characters of context. Split it.`);
    }
    cases.push({ span, subject });
  }
  return cases;
}

/** So that they show under Spans. Those of a service beyond the limit are judged all the same. */
export async function keepFileSpans(store: Store, { spans, source }: TraceFile): Promise<void> {
  const received = new ReceivedSpans(store.db);
  const admitted = await received.admitted(spans);
  await received.addImported(
    spans.filter(({ service }) => admitted.has(service)),
    source,
  );
}

/** All that a service has sent, oldest first, whether or not a server has got to it. */
export async function serviceOutputs(store: Store, service: string, limit?: number): Promise<Output[]> {
  while ((await collectSome(store, service)).length > 0);
  const outputs = await evaluationOf(store).outputs.list({ source: serviceSource(service) }, limit);
  if (outputs.length > 0) return outputs;
  const names = await new ReceivedSpans(store.db).services();
  const advice =
    names.length > 0 && !names.includes(service)
      ? suggest(service, names)
      : 'Send its spans to POST /v1/traces, with the capture of message content on.';
  throw new Refusal('not-found', `The service "${service}" has sent no span with output text. ${advice}`);
}
