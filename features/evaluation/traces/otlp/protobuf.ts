import protobuf from 'protobufjs';
import { Refusal } from '../../../../protocol/refusal.ts';
import type { Bounds } from '../limits.ts';
import { type Document, tooDeep, tooManyValues } from './json.ts';

// The fields of OTLP that Muster reads and writes. OpenTelemetry's own packages only encode requests.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message AnyValue { oneof value { string string_value = 1; bool bool_value = 2; int64 int_value = 3;
    double double_value = 4; ArrayValue array_value = 5; KeyValueList kvlist_value = 6; bytes bytes_value = 7; } }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { string message = 2; int32 code = 3; }
  message Span { bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8; repeated KeyValue attributes = 9;
    repeated Event events = 11; SpanStatus status = 15; }
  message ScopeSpans { repeated Span spans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Request { repeated ResourceSpans resource_spans = 1; }

  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
  message Response { PartialSuccess partial_success = 1; }
  message Status { int32 code = 1; string message = 2; }
`);

/** Gives the request in the form of protobuf's JSON, so that one schema reads both encodings. */
export function decodeRequest(bytes: Uint8Array, place: string, bounds: Bounds): Document {
  const request = root.lookupType('Request');
  const reader = protobuf.Reader.create(bytes);
  const readNumber = reader.uint32.bind(reader);
  // An empty message takes two bytes to send and a hundred to hold. Most fields read two numbers: a tag and a length.
  let numbersLeft = 2 * bounds.values;
  reader.uint32 = () => {
    numbersLeft -= 1;
    if (numbersLeft < 0) throw tooManyValues(place, bounds.values);
    return readNumber();
  };
  try {
    return { place, value: request.toObject(request.decode(reader), { longs: String, bytes: String, json: true }) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof Error ? error.message : String(error);
    if (cause.includes('depth')) throw tooDeep(place);
    throw new Refusal('invalid', `${place}: is not an OTLP request in protobuf (${cause}).`);
  }
}

/** A `Response` answers a request that was taken, and a `Status` one that was not. */
export function encodeAnswer(type: 'Response' | 'Status', answer: object): Uint8Array<ArrayBuffer> {
  const message = root.lookupType(type);
  return new Uint8Array(message.encode(message.fromObject(answer)).finish());
}
