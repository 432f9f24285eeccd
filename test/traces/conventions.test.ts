import { join } from 'node:path';
import fc from 'fast-check';
import protobuf from 'protobufjs';
import { describe, expect, test } from 'vitest';
import { CASE_LIMITS } from '../../features/evaluation/cases/case.ts';
import { subjectOfSpan } from '../../features/evaluation/traces/content/subject.ts';
import { readRequest } from '../../features/evaluation/traces/receive.ts';
import { readTraceFile } from '../../features/evaluation/traces/select.ts';
import { scratch } from '../harness/files.ts';
import { anyChange, CRASH, changed, edited, edits, readOrRefused, runs } from '../harness/fuzz.ts';
import { chat, request, span, spanId } from '../harness/spans.ts';

const json = JSON.stringify;
const read = (...spans) => readTraceFile(join(scratch({ 't.json': json(request(spans)) }), 't.json'));
const subjects = async (...spans) => (await read(...spans)).outputs.map(({ subject }) => subject);

const ANSWER = 'It is 4 °C in Zürich.\nTake a "warm" coat.';
const CONTEXT =
  'System:\nBe brief.\n\nUser:\nWeather?\n\nTool call:\nweather\ncity: Zürich\n\nTool result:\ncelsius: 4';
const [ARGUMENTS, RESULT] = ['{"city": "Z\\u00fcrich"}', '{"celsius": 4}'];
const CALL = { id: 'c1', type: 'function', function: { name: 'weather', arguments: ARGUMENTS } };
const OPENAI = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: [{ type: 'text', text: 'Weather?' }] },
  { role: 'assistant', content: null, tool_calls: [CALL] },
  { role: 'tool', tool_call_id: 'c1', content: RESULT },
];
const GEN_AI = {
  'gen_ai.system_instructions': [{ type: 'text', content: 'Be brief.' }],
  'gen_ai.input.messages': [
    { role: 'user', parts: [{ type: 'text', content: 'Weather?' }] },
    { role: 'assistant', parts: [{ type: 'tool_call', name: 'weather', arguments: { city: 'Zürich' } }] },
    { role: 'tool', parts: [{ type: 'tool_call_response', response: RESULT }] },
  ],
  'gen_ai.output.messages': [
    {
      role: 'assistant',
      parts: [
        { type: 'reasoning', content: 'They want a number.' },
        { type: 'text', content: ANSWER },
      ],
    },
  ],
};

/** One call to a model, as each kind of sender writes it: its attributes, and any events. */
const SENDERS = {
  'GenAI, as JSON text': [Object.fromEntries(Object.entries(GEN_AI).map(([name, value]) => [name, json(value)]))],
  'GenAI, as structured values': [GEN_AI],
  'GenAI, in an event of details': [{}, ['gen_ai.client.inference.operation.details', GEN_AI]],
  'GenAI, an event a message': [
    { 'gen_ai.operation.name': 'chat' },
    ['gen_ai.system.message', { content: 'Be brief.' }],
    ['gen_ai.user.message', { 'gen_ai.event.content': json({ content: 'Weather?' }) }],
    ['gen_ai.assistant.message', { tool_calls: json([CALL]) }],
    ['gen_ai.tool.message', { content: RESULT }],
    ['gen_ai.choice', { index: 0, message: json({ role: 'assistant', content: ANSWER }) }],
  ],
  'GenAI, in its first events': [
    {},
    ['gen_ai.content.prompt', { 'gen_ai.prompt': json(OPENAI) }],
    ['gen_ai.content.completion', { 'gen_ai.completion': json([{ role: 'assistant', content: ANSWER }]) }],
  ],
  OpenInference: [
    {
      'openinference.span.kind': 'LLM',
      'llm.input_messages.10.message.role': 'tool',
      'llm.input_messages.10.message.content': RESULT,
      'llm.input_messages.0.message.role': 'system',
      'llm.input_messages.0.message.content': 'Be brief.',
      'llm.input_messages.1.message.role': 'user',
      'llm.input_messages.1.message.contents.0.message_content.type': 'text',
      'llm.input_messages.1.message.contents.0.message_content.text': 'Weather?',
      'llm.input_messages.2.message.role': 'assistant',
      'llm.input_messages.2.message.tool_calls.0.tool_call.function.name': 'weather',
      'llm.input_messages.2.message.tool_calls.0.tool_call.function.arguments': ARGUMENTS,
      'llm.output_messages.0.message.contents.0.message_content.text': ANSWER,
      'output.value': json({ wrapped: ANSWER }),
    },
  ],
  "OpenInference, with only OpenAI's bodies": [
    {
      'openinference.span.kind': 'LLM',
      'input.value': json({ model: 'small-1', temperature: 0, messages: OPENAI }),
      'output.value': json({ id: 'r', choices: [{ index: 0, message: { role: 'assistant', content: ANSWER } }] }),
    },
  ],
  "OpenInference, with only Anthropic's bodies": [
    {
      'openinference.span.kind': 'LLM',
      'input.value': json({
        system: 'Be brief.',
        max_tokens: 99,
        messages: [
          { role: 'user', content: 'Weather?' },
          { role: 'assistant', content: [{ type: 'tool_use', name: 'weather', input: { city: 'Zürich' } }] },
          { role: 'user', content: [{ type: 'tool_result', content: RESULT }] },
        ],
      }),
      'output.value': json({ type: 'message', role: 'assistant', content: [{ type: 'text', text: ANSWER }] }),
    },
  ],
  OpenLLMetry: [
    {
      'llm.request.type': 'chat',
      'gen_ai.prompt.0.role': 'system',
      'gen_ai.prompt.0.content': 'Be brief.',
      'gen_ai.prompt.1.role': 'user',
      'gen_ai.prompt.1.content': json([{ type: 'text', text: 'Weather?' }]),
      'gen_ai.prompt.2.role': 'assistant',
      'gen_ai.prompt.2.tool_calls.0.name': 'weather',
      'gen_ai.prompt.2.tool_calls.0.arguments': ARGUMENTS,
      'gen_ai.prompt.3.role': 'tool',
      'gen_ai.prompt.3.content': RESULT,
      'gen_ai.completion.0.content': ANSWER,
    },
  ],
  'OpenLLMetry, a decorated agent': [
    {
      'traceloop.span.kind': 'agent',
      'traceloop.entity.input': json({ args: [OPENAI], kwargs: {} }),
      'traceloop.entity.output': json(ANSWER),
    },
  ],
  'Vercel AI SDK': [
    {
      'ai.operationId': 'ai.streamText.doStream',
      'ai.prompt.messages': json([
        ...OPENAI.slice(0, 2),
        { role: 'assistant', content: [{ type: 'tool-call', toolName: 'weather', input: { city: 'Zürich' } }] },
        { role: 'tool', content: [{ type: 'tool-result', output: { type: 'json', value: { celsius: 4 } } }] },
      ]),
      'ai.response.text': ANSWER,
    },
  ],
};

test.each(Object.entries(SENDERS))('%s gives the same case', async (_name, [attributes, ...events]) => {
  const { outputs } = await read(span(1, attributes, { events }));
  expect(outputs).toMatchObject([{ name: spanId(1), subject: { context: CONTEXT, output: ANSWER, unverified: [] } }]);
});

const langChain = (type, content) => ({ lc: 1, id: ['langchain', 'messages', type], kwargs: { content } });

test.each([
  ['a field for the answer', { input: 'Is it late?', context: ['A page.'], answer: 'Yes.', score: 1 }, 'Yes.'],
  ['sentences beside the answer', { result: 'ok', summary: 'I have told them.' }, 'ok\n\nI have told them.'],
  ['no field for the answer', { city: 'Bern', steps: ['Go.'], result: null }, 'city: Bern\nsteps:\n  - Go.'],
  [
    'a whole conversation',
    { messages: ['AI', 'Human', 'AI'].map((by, n) => langChain(`${by}Message`, `${n}.`)) },
    '2.',
  ],
  ['generations', { generations: [[{ text: 'Yes.', message: langChain('AIMessage', 'Yes.') }]] }, 'Yes.'],
  ["Gemini's candidates", { candidates: [{ content: { role: 'model', parts: [{ text: 'Yes.' }] } }] }, 'Yes.'],
  [
    "OpenAI's Responses",
    { text: { format: {} }, output: [{ role: 'assistant', content: [{ type: 'output_text', text: 'Yes.' }] }] },
    'Yes.',
  ],
])("an agent's output with %s is read as text", async (_name, value, output) => {
  expect(await subjects(span(1, { 'openinference.span.kind': 'AGENT', 'output.value': json(value) }))).toMatchObject([
    { output },
  ]);
});

test('text that a model wrote stays as it is, even if it is JSON, and is made storable', async () => {
  const written = ['{"answer": "Yes."}', '[1] See the note.', '[{"type":"file","name":"a.txt"}]', 'a\0b\ud83d'];
  const found = await subjects(
    ...written.map((text, index) => span(index + 1, { 'gen_ai.completion.0.content': text })),
  );
  expect(found.map(({ output }) => output)).toEqual([...written.slice(0, 3), 'a\ufffdb\ufffd']);
});

test('an agent saw what the spans below it found, but a model only its input, and neither its own words', async () => {
  const agent = { 'ai.operationId': 'ai.generateText', 'ai.prompt': json({ prompt: 'Where is my order?' }) };
  const files = json([{ type: 'file', name: 'label.pdf' }]);
  const [ofAgent, ofModel] = await subjects(
    span(1, { ...agent, 'ai.response.text': 'In Leeds.', 'muster.unverified': ['A van broke down'] }, { parent: 5 }),
    span(2, { 'openinference.span.kind': 'CHAIN', 'output.value': 'In Leeds.' }, { parent: 1 }),
    span(
      3,
      { 'openinference.span.kind': 'RETRIEVER', 'retrieval.documents.0.document.content': 'Left Hull.' },
      { parent: 2 },
    ),
    span(4, { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.call.result': files }, { parent: 1 }),
    span(5, chat('In Leeds.'), { parent: 1 }),
    span(6, { 'traceloop.span.kind': 'tool', 'traceloop.entity.output': 'Not below it.' }),
    span(
      7,
      { 'ai.operationId': 'ai.toolCall', 'ai.toolCall.result': 'Elsewhere.' },
      { parent: 1, traceId: 'a'.repeat(32) },
    ),
  );
  expect(ofAgent).toEqual({
    context:
      'User:\nWhere is my order?\n\nRetrieved document:\nLeft Hull.\n\nTool result:\n-\n  type: file\n  name: label.pdf',
    output: 'In Leeds.',
    unverified: ['A van broke down'],
  });
  expect(ofModel.context).toBe('User:\nWhere is my order?');
});

test('a span that only calls a tool, or whose text is hidden, is no case, and is counted', async () => {
  const reply = json({ choices: [{ message: OPENAI[2], finish_reason: 'tool_calls' }] });
  const { outputs, ignored } = await read(
    span(1, { 'openinference.span.kind': 'LLM', 'output.value': reply }),
    span(2, { 'openinference.span.kind': 'LLM', 'output.value': '__REDACTED__' }),
    span(3, { 'gen_ai.operation.name': 'embeddings', 'output.value': '[0.5]' }),
    span(4, chat('Soon.')),
  );
  expect(outputs.map(({ name }) => name)).toEqual([spanId(4)]);
  expect(ignored).toEqual(['2 model or agent spans that have no output text']);
});

test('a long context is cut and says so, and a long output is refused', async () => {
  const [{ context }] = await subjects(span(1, chat('Soon.', 'x'.repeat(CASE_LIMITS.contextLength))));
  expect(context).toHaveLength(CASE_LIMITS.contextLength);
  expect(context).toMatch(/x… \[cut from 1000006 characters\]$/);
  await expect(read(span(1, chat('x'.repeat(CASE_LIMITS.outputLength + 1))))).rejects.toThrow(
    't.json:1, span 1: its output is over the limit of 100000 characters.',
  );
});

const SAMPLES = fc.constantFrom(...Object.values(SENDERS));
const requestOf = (attributes, events) => request([span(1, attributes, { events })]);

/** A field of bytes, by its number in OTLP's protobuf. */
const field = (number, ...parts) =>
  protobuf.Writer.create()
    .uint32(8 * number + 2)
    .bytes(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .finish();
const ATTRIBUTES = Object.entries(chat('Yes.')).map(([key, text]) => field(9, field(1, key), field(2, field(1, text))));
const PROTOBUF = Buffer.from(
  field(1, field(2, field(2, field(1, 'sixteen letters!'), field(2, '8 bytes.'), ...ATTRIBUTES))),
);

/** As far as the text that is judged. */
async function expectSpansOrRefusal(bytes, encoding) {
  const taken = await readOrRefused('body', async () => readRequest(bytes, encoding));
  expect(taken?.problems.join() ?? '').not.toMatch(CRASH);
  for (const { content } of taken?.spans ?? []) {
    const { context, output } = await subjectOfSpan(content, [content]);
    expect(context + output).not.toContain('[object Object]');
  }
}

describe('a request gives spans or a clear refusal', () => {
  const asBytes = (value) => Buffer.from(json(value));

  test('with any value in any field', async () => {
    const holds = ([attributes, ...events], change) =>
      expectSpansOrRefusal(asBytes(changed(requestOf(attributes, events), change)), 'json');
    await fc.assert(fc.asyncProperty(SAMPLES, anyChange, holds), runs(150));
  });

  test('with any value in the JSON that an attribute holds', async () => {
    const opened = (value) => (typeof value === 'string' && /^[[{]/.test(value) ? JSON.parse(value) : value);
    const holds = ([attributes, ...events], change) => {
      const inner = Object.entries({ more: 1, ...attributes }).map(([name, value]) => [name, opened(value)]);
      const entries = Object.entries(changed(Object.fromEntries(inner), change));
      const texts = entries.map(([name, value]) => [name, typeof value === 'object' ? json(value) : value]);
      return expectSpansOrRefusal(asBytes(requestOf(Object.fromEntries(texts), events)), 'json');
    };
    await fc.assert(fc.asyncProperty(SAMPLES, anyChange, holds), runs(150));
  });

  test('after any damage to its JSON or its protobuf', async () => {
    expect((await readRequest(PROTOBUF, 'protobuf')).spans).toMatchObject([{ content: { output: 'Yes.' } }]);
    const holds = ([attributes, ...events], changes, encoding) => {
      const sent = requestOf(attributes, events);
      const bytes = encoding === 'json' ? asBytes(sent) : PROTOBUF;
      return expectSpansOrRefusal(Buffer.from(edited(bytes.toString('latin1'), changes), 'latin1'), encoding);
    };
    await fc.assert(fc.asyncProperty(SAMPLES, edits, fc.constantFrom('json', 'protobuf'), holds), runs(200));
  });
});
