import type { Attributes } from '../otlp/attributes.ts';

export type SpanKind = 'model' | 'agent' | 'tool' | 'retrieval' | 'other';

/** The first attribute whose value fits decides, since many spans are written in two conventions at once. */
const KINDS: [attribute: string, kinds: Partial<Record<SpanKind, RegExp>>][] = [
  [
    'ai.operationId',
    { model: /\.do(Generate|Stream)$/, agent: /^ai\.(generate|stream)(Text|Object)$/, tool: /^ai\.toolCall$/ },
  ],
  [
    'openinference.span.kind',
    { model: /^LLM$/i, agent: /^AGENT$/i, tool: /^TOOL$/i, retrieval: /^(RETRIEVER|RERANKER)$/i, other: /./ },
  ],
  [
    'gen_ai.operation.name',
    {
      model: /^(chat|text_completion|generate_content)$/,
      agent: /^invoke_(agent|workflow)$/,
      tool: /^execute_tool$/,
      retrieval: /^retrieval$/,
      other: /^(embeddings|create_agent)$/,
    },
  ],
  ['llm.request.type', { model: /^(chat|completion)$/, other: /^(embedding|rerank)$/ }],
  ['traceloop.span.kind', { agent: /^(agent|workflow)$/, tool: /^tool$/, other: /^task$/ }],
];

/** Undefined if the span does not say. Vercel's SDK also names a span after its operation. */
export function statedKind(name: string, given: Attributes): SpanKind | undefined {
  const attributes: Attributes = { 'ai.operationId': name.split(' ')[0], ...given };
  for (const [attribute, kinds] of KINDS) {
    const value = attributes[attribute];
    const found = Object.entries(kinds).find(([, pattern]) => typeof value === 'string' && pattern.test(value.trim()));
    if (found) return found[0] as SpanKind;
  }
  return undefined;
}
