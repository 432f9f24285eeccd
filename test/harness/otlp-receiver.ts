import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import protobuf from 'protobufjs';
import { onTestFinished } from 'vitest';

// The fields of OTLP that tests look at. Each request's bytes are kept too, so nothing can hide in the others.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Value { oneof value { string string_value = 1; bool bool_value = 2; int64 int_value = 3;
    double double_value = 4; Values array_value = 5; } }
  message Values { repeated Value values = 1; }
  message Pair { string key = 1; Value value = 2; }
  message Resource { repeated Pair attributes = 1; }
  message Link { bytes trace_id = 1; bytes span_id = 2; repeated Pair attributes = 4; }
  message Event { string name = 2; repeated Pair attributes = 3; }
  message Status { string message = 2; int32 code = 3; }
  message Span { bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    repeated Pair attributes = 9; repeated Event events = 11; repeated Link links = 13; Status status = 15; }
  message ScopeSpans { repeated Span spans = 2; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Traces { repeated ResourceSpans resource_spans = 1; }
  message Point { oneof value { double as_double = 4; } repeated Pair attributes = 7; }
  message Points { repeated Point data_points = 1; }
  message Bucketed { fixed64 count = 4; repeated Pair attributes = 9; }
  message Histogram { repeated Bucketed data_points = 1; }
  message Metric { string name = 1; Points gauge = 5; Points sum = 7; Histogram histogram = 9; }
  message ScopeMetrics { repeated Metric metrics = 2; }
  message ResourceMetrics { repeated ScopeMetrics scope_metrics = 2; }
  message Metrics { repeated ResourceMetrics resource_metrics = 1; }
`);

const GRPC_FRAME_BYTES = 5;

const plain = (value) => (value.arrayValue ? (value.arrayValue.values ?? []).map(plain) : Object.values(value)[0]);
const attributesOf = ({ attributes = [] }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, plain(value)]));
const hex = (id) => (typeof id === 'string' ? id : Buffer.from(id ?? []).toString('hex')) || null;
const idsOf = ({ traceId, spanId }) => ({ traceId: hex(traceId), spanId: hex(spanId) });

function decode(type, body, contentType) {
  if (contentType === 'application/json') return JSON.parse(body);
  const message = root.lookupType(type);
  return message.toObject(message.decode(body), { longs: Number });
}

function spansIn({ resourceSpans }) {
  return resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({
        ...idsOf(span),
        parentId: hex(span.parentSpanId),
        name: span.name,
        failed: span.status?.code === 2,
        attributes: attributesOf(span),
        resource: attributesOf(resource),
        links: (span.links ?? []).map(idsOf),
        events: (span.events ?? []).map((event) => ({ name: event.name, attributes: attributesOf(event) })),
      })),
  );
}

function pointsIn({ resourceMetrics }) {
  return resourceMetrics
    .flatMap(({ scopeMetrics }) => scopeMetrics.flatMap(({ metrics }) => metrics))
    .flatMap(({ name, gauge, sum, histogram }) =>
      (gauge ?? sum ?? histogram).dataPoints.map((point) => ({
        name,
        labels: attributesOf(point),
        value: point.asDouble ?? point.count ?? 0,
      })),
    );
}

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A collector. `metrics` holds the latest export, and `raw` the bytes of every request. A `silent` one never answers. */
export async function otlpReceiver({ protocol = 'http/protobuf', silent = false } = {}) {
  const receiver = { spans: [], metrics: [], raw: '', headers: {}, env: {} };
  const isGrpc = protocol === 'grpc';
  const server = (isGrpc ? createHttp2Server : createServer)(async (request, response) => {
    const body = (await buffer(request)).subarray(isGrpc ? GRPC_FRAME_BYTES : 0);
    const contentType = request.headers['content-type'];
    receiver.raw += body.toString();
    receiver.headers = request.headers;
    if (/trace/.test(request.url)) receiver.spans.push(...spansIn(decode('Traces', body, contentType)));
    if (/metrics/.test(request.url)) receiver.metrics = pointsIn(decode('Metrics', body, contentType));
    if (silent) return;
    response.writeHead(200, { 'content-type': contentType });
    if (isGrpc) response.addTrailers({ 'grpc-status': '0' });
    response.end(isGrpc ? Buffer.alloc(GRPC_FRAME_BYTES) : protocol === 'http/json' ? '{}' : '');
  });
  const endpoint = `http://127.0.0.1:${await listen(server)}`;
  receiver.env = { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: protocol };
  return receiver;
}
