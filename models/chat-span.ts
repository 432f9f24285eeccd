import { type Attributes, type Span, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { CONTENT, ERROR_TYPE, GEN_AI, MUSTER, OPERATION } from '../otel/names.ts';
import { countedClass, type ModelFailure } from './failure.ts';
import type { ModelMessage, ModelRequest, ParsedReply } from './request.ts';

interface Chat {
  request: ModelRequest;
  promptHash: string;
  failure: ModelFailure | null;
}

export function startChatSpan(
  provider: string,
  request: { model: string; maxTokens: number },
  attributes: Attributes = {},
): Span {
  return trace.getTracer('muster').startSpan(`${OPERATION.chat} ${request.model}`, {
    kind: SpanKind.CLIENT,
    attributes: {
      ...attributes,
      [GEN_AI.operation]: OPERATION.chat,
      [GEN_AI.provider]: provider,
      [GEN_AI.requestModel]: request.model,
      [GEN_AI.requestMaxTokens]: request.maxTokens,
    },
  });
}

export function describeChat(span: Span, call: Chat, reply: ParsedReply | null, withContent: boolean): void {
  const { failure } = call;
  span.setAttribute(MUSTER.promptHash, call.promptHash);
  if (reply) {
    span.setAttributes({
      [GEN_AI.responseId]: reply.id,
      [GEN_AI.responseModel]: reply.model,
      [GEN_AI.finishReasons]: [reply.stopReason ?? 'unknown'],
    });
  }
  if (reply?.tokens) {
    const { tokens } = reply;
    span.setAttributes({
      [GEN_AI.inputTokens]: tokens.input,
      [GEN_AI.outputTokens]: tokens.output,
      [GEN_AI.cacheReadTokens]: tokens.cacheRead,
      [GEN_AI.cacheWriteTokens]: tokens.cacheWrite,
    });
  }
  if (withContent) span.setAttributes(contentOf(call.request, reply));
  // The failure's own words stay off the span, since the API's may quote the prompt. An abort is no error.
  const errorClass = failure && countedClass(failure);
  if (errorClass === 'aborted') span.setAttribute(MUSTER.outcome, 'aborted');
  else if (errorClass) span.setAttribute(ERROR_TYPE, errorClass).setStatus({ code: SpanStatusCode.ERROR });
}

function contentOf(request: ModelRequest, reply: ParsedReply | null): Attributes {
  const said = reply && [{ role: 'assistant', parts: partsOf(reply.parts), finish_reason: reply.stopReason }];
  return {
    [CONTENT.systemInstructions]: JSON.stringify(partsOf(request.system ?? [])),
    [CONTENT.inputMessages]: JSON.stringify(
      request.messages.map(({ role, content }) => ({ role, parts: partsOf(content) })),
    ),
    ...(said && { [CONTENT.outputMessages]: JSON.stringify(said) }),
  };
}

/** In the form of the GenAI conventions. */
function partsOf(content: ModelMessage['content']): object[] {
  if (typeof content === 'string') return [{ type: 'text', content }];
  return content.map((part) => {
    if (part.type === 'text') return { type: 'text', content: part.text };
    if (part.type === 'tool-call') return { type: 'tool_call', id: part.id, name: part.name, arguments: part.input };
    return part.type === 'other'
      ? { type: part.kind }
      : { type: 'tool_call_response', id: part.id, response: part.text };
  });
}
