import type { Message, MessageCreateParamsNonStreaming } from '@anthropic-ai/sdk/resources/messages';
import { type Attributes, type Span, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { CONTENT, ERROR_TYPE, GEN_AI, MUSTER, OPERATION } from '../../otel/names.ts';
import type { ModelCall } from './model.ts';

export function startChatSpan(request: MessageCreateParamsNonStreaming, attributes: Attributes = {}): Span {
  return trace.getTracer('muster').startSpan(`${OPERATION.chat} ${request.model}`, {
    kind: SpanKind.CLIENT,
    attributes: {
      ...attributes,
      [GEN_AI.operation]: OPERATION.chat,
      [GEN_AI.provider]: 'anthropic',
      [GEN_AI.requestModel]: request.model,
      [GEN_AI.requestMaxTokens]: request.max_tokens,
    },
  });
}

export function describeChat(span: Span, call: ModelCall, withContent: boolean): void {
  const { reply, tokens, failure } = call;
  span.setAttribute(MUSTER.promptHash, call.promptHash);
  if (reply) {
    span.setAttributes({
      [GEN_AI.responseId]: reply.id,
      [GEN_AI.responseModel]: reply.model,
      [GEN_AI.finishReasons]: [reply.stop_reason ?? 'unknown'],
      [GEN_AI.inputTokens]: tokens.input,
      [GEN_AI.outputTokens]: tokens.output,
      [GEN_AI.cacheReadTokens]: tokens.cacheRead,
      [GEN_AI.cacheWriteTokens]: tokens.cacheWrite,
    });
  }
  if (withContent) span.setAttributes(contentOf(call));
  // The failure's own words stay off the span, since the API's may quote the prompt. An abort is no error.
  if (failure?.errorClass === 'aborted') span.setAttribute(MUSTER.outcome, 'aborted');
  else if (failure) span.setAttribute(ERROR_TYPE, failure.errorClass).setStatus({ code: SpanStatusCode.ERROR });
}

function contentOf({ request, reply }: ModelCall): Attributes {
  const said = reply && [{ role: 'assistant', parts: partsOf(reply.content), finish_reason: reply.stop_reason }];
  return {
    [CONTENT.systemInstructions]: JSON.stringify(partsOf(request.system ?? [])),
    [CONTENT.inputMessages]: JSON.stringify(
      request.messages.map(({ role, content }) => ({ role, parts: partsOf(content) })),
    ),
    ...(said && { [CONTENT.outputMessages]: JSON.stringify(said) }),
  };
}

type Content = MessageCreateParamsNonStreaming['messages'][number]['content'] | Message['content'];

/** Anthropic's blocks as the parts of the GenAI conventions. */
function partsOf(content: Content): object[] {
  if (typeof content === 'string') return [{ type: 'text', content }];
  return content.map((block) => {
    if (block.type === 'text') return { type: 'text', content: block.text };
    if (block.type === 'tool_use') return { type: 'tool_call', id: block.id, name: block.name, arguments: block.input };
    if (block.type !== 'tool_result') return { type: block.type };
    return { type: 'tool_call_response', id: block.tool_use_id, response: block.content };
  });
}
