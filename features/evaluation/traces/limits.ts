const MIB = 1024 * 1024;

/** How much one request or file may hold. A value is a field, or an item of a list. */
export interface Bounds {
  bytes: number;
  spans: number;
  values: number;
}

export const TRACE_LIMITS = {
  /** The bytes are counted both as sent and unpacked. */
  request: { bytes: 16 * MIB, spans: 10_000, values: 2_000_000 },
  file: { bytes: 64 * MIB, spans: 200_000, values: 8_000_000 },
  /** Of the request itself. It is protobuf's own limit. */
  nestingDepth: 100,
  /** JSON inside an attribute that nests deeper, or has more values, is taken as plain text. */
  contentDepth: 32,
  contentValues: 50_000,

  /** Of one span. */
  attributes: 20_000,
  events: 10_000,

  spansPerMinute: 60_000,
  bytesPerMinute: 256 * MIB,
  requestsAtOnce: 32,
  services: 200,
  nameLength: 200,

  /** The spans below an agent's that are searched for what it saw. */
  spansBelowAgent: 2_000,
  /** What is kept of attributes to show them. The text that is judged is read before they are cut. */
  attributeLength: 8_000,
  attributesLength: 64_000,
  spansShown: 2_000,
} as const;
