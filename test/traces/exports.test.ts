import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TRACE_LIMITS } from '../../features/evaluation/traces/limits.ts';
import { documentsIn } from '../../features/evaluation/traces/otlp/json.ts';
import { decodeRequest } from '../../features/evaluation/traces/otlp/protobuf.ts';
import { readTraceFile } from '../../features/evaluation/traces/select.ts';
import { scratch } from '../harness/files.ts';
import { chat, request, span, spanId } from '../harness/spans.ts';

const json = JSON.stringify;
const read = (content) => readTraceFile(join(scratch({ 't.json': content }), 't.json'));

const SPANS = [
  span(0xab, chat('A "brace" } and a slash \\'), { status: { code: 2, message: 'Late.' } }),
  span(0xfbff, chat('Tomorrow.'), { parent: 0xab }),
];
const WHOLE = request(SPANS);
const EACH = SPANS.map((one) => request([one]));
const withIds = (write) => json(WHOLE, (name, value) => (name.endsWith('Id') ? write(value) : value));

test.each([
  ['indented, from Windows', `\ufeff${json(WHOLE, null, 2).replaceAll('\n', '\r\n')}`],
  ['ids in base64', withIds((id) => Buffer.from(id, 'hex').toString('base64'))],
  ['ids in base64 for URLs', withIds((id) => Buffer.from(id, 'hex').toString('base64url'))],
  ['ids in capitals, and a parent of zeros', withIds((id) => id.toUpperCase() || spanId(0))],
  ['enums by name', json(WHOLE).replace('"code":2', '"code":"STATUS_CODE_ERROR"')],
  ['times as numbers', json(WHOLE).replace(/"(\d{19})"/g, '$1')],
  ['a list of requests', json(EACH)],
  ['JSON Lines, among metrics', [json(EACH[0]), '', '{"resourceMetrics":[]}', json(EACH[1]), ''].join('\n')],
  ['a span given twice', json([...EACH, WHOLE])],
  ["Tempo's batches", json({ batches: WHOLE.resourceSpans }).replace('scopeSpans', 'instrumentationLibrarySpans')],
  ["Tempo's trace", json({ trace: WHOLE })],
  ["protobuf's own names", json(WHOLE).replace(/"\w+":/g, (name) => name.replace(/[A-Z]/g, '_$&').toLowerCase())],
])('an export with %s reads as the plain one', async (_name, content) => {
  const plain = await read(json(WHOLE));
  expect(plain.spans).toMatchObject([
    { spanId: '00000000000000ab', parentId: null, errorClass: 'error', errorMessage: 'Late.', durationMs: 250 },
    { spanId: '000000000000fbff', parentId: '00000000000000ab', errorClass: null, service: 'shop', model: 'small-1' },
  ]);
  expect(await read(content)).toEqual(plain);
});

test.each([
  ['', 't.json: has no spans.'],
  ['id,output\na,b', 't.json:1: is not OTLP/JSON'],
  ['{"data": [{"spans": []}]}', 't.json:1: is not OTLP/JSON, since it has no "resourceSpans"'],
  [`${json(WHOLE)}\n\n${json(WHOLE).slice(0, -9)}`, 't.json:3: the JSON that starts here does not end.'],
  ['{"resourceSpans": {}}', '"resourceSpans" must be a list.'],
  [json(request([SPANS[0], span(2, {}, { spanId: '12ab' })])), 'span 2: "spanId" must be 8 bytes, in hex or base64.'],
  [json(request([span(0)])), '"spanId" is missing or all zeros.'],
  [json(request([span(1, {}, { endTimeUnixNano: 'noon' })])), '"endTimeUnixNano" must be nanoseconds since 1970.'],
  [json(request([span(1, { 'gen_ai.operation.name': 'chat' })])), 'Turn on the capture of message content'],
  [json(request([{ ...SPANS[0], attributes: { a: 'b' } }])), 'span 1: "attributes" must be a list such as'],
  [json(request([{ ...SPANS[0], attributes: [{ key: 'a', value: 'b' }] }])), '"attributes" must be a list such as'],
  [json(request([{ ...SPANS[0], events: Array(10_001).fill({}) }])), '"events" is over the limit of 10000.'],
  ['['.repeat(100_000), 'nested deeper than the limit of 100 levels'],
])('bad export %# is refused with its place and cause', async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({ kind: 'invalid', message: expect.stringContaining(message) });
});

test('an edited file is another source, and a span id used in two traces names two cases', async () => {
  const { source } = await read(json(WHOLE));
  expect(source).toMatch(/^traces:t\.json@\w{8}$/);
  expect((await read(json(WHOLE).replace('Tomorrow', 'Today'))).source).not.toBe(source);

  const traceId = 'c'.repeat(32);
  const { outputs } = await read(json([EACH[0], request([{ ...SPANS[0], traceId }], 'desk')]));
  expect(outputs.map(({ name, span: { agent } }) => [name, agent])).toEqual([
    [spanId(0xab), 'shop'],
    [`${spanId(0xab)}@${traceId}`, 'desk'],
  ]);
});

test('values are counted before they are built, in both encodings', () => {
  const bounds = { ...TRACE_LIMITS.request, values: 10 };
  const emptyResources = (count) => Buffer.from('0a00'.repeat(count), 'hex');
  expect(decodeRequest(emptyResources(10), 'body', bounds).value.resourceSpans).toHaveLength(10);
  expect(() => decodeRequest(emptyResources(11), 'body', bounds)).toThrow('the limit of 10 values');
  expect([...documentsIn(json(Array(10).fill(',')), 'body', bounds)]).toHaveLength(1);
  expect(() => [...documentsIn(json(Array(11).fill(0)), 'body', bounds)]).toThrow('the limit of 10 values');
});
