const MIB = 1024 * 1024;

/** How much one request or file may hold. A value is a JSON object or list, or a field of a protobuf message. */
export interface Bounds {
  bytes: number;
  spans: number;
  values: number;
}

export const TRACE_LIMITS = {
  /** The bytes are counted both as sent and unpacked. */
  request: { bytes: 16 * MIB, spans: 10_000, values: 1_000_000 },
  file: { bytes: 64 * MIB, spans: 200_000, values: 4_000_000 },
  /** Of the request itself. It is protobuf's own limit. */
  nestingDepth: 100,
  /** JSON inside an attribute that nests deeper is taken as plain text. */
  contentDepth: 32,

  spansPerMinute: 60_000,
  bytesPerMinute: 256 * MIB,
  services: 200,
  nameLength: 200,

  /** The spans below an agent's that are searched for what it saw. */
  spansBelowAgent: 2_000,
  /** What is kept of attributes to show them. The text that is judged is read before they are cut. */
  attributeLength: 8_000,
  attributesLength: 64_000,
  spansShown: 2_000,
} as const;
