/** Builds OTLP/JSON by hand, for what no SDK would send. */
export const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';

export const spanId = (number) => number.toString(16).padStart(16, '0');

function anyValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === 'object') return { kvlistValue: { values: pairs(value) } };
  return typeof value === 'number' ? { intValue: String(value) } : { stringValue: value };
}

const pairs = (attributes) => Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));

/** It starts `number` seconds into 2026, and lasts 250 ms. */
export function span(number, attributes = {}, { parent = 0, events = [], ...more } = {}) {
  return {
    traceId: TRACE_ID,
    spanId: spanId(number),
    parentSpanId: parent ? spanId(parent) : '',
    name: `span ${number}`,
    startTimeUnixNano: `${1_767_225_600 + number}000000000`,
    endTimeUnixNano: `${1_767_225_600 + number}250000000`,
    attributes: pairs(attributes),
    events: events.map(([name, held]) => ({ name, attributes: pairs(held) })),
    ...more,
  };
}

export const request = (spans, service = 'shop') => ({
  resourceSpans: [{ resource: { attributes: pairs({ 'service.name': service }) }, scopeSpans: [{ spans }] }],
});

/** The attributes of a model call in the GenAI convention. */
export const chat = (answer, question = 'Where is my order?') => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'small-1',
  'gen_ai.input.messages': JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: question }] }]),
  'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts: [{ type: 'text', content: answer }] }]),
});

export const PROMISES = `
name: shop
version: 1
criteria:
  - { id: no-promises, description: The output promises nothing., forbid: [guarantee] }
`;

/** Posts a body to a server's OTLP route. An object goes as JSON. */
export async function postSpans({ origin }, token, body, headers = {}) {
  const response = await fetch(`${origin}/v1/traces`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  const text = await response.text();
  const isJson = response.headers.get('content-type') === 'application/json';
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}
