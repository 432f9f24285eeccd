import { Refusal } from '../../../protocol/refusal.ts';
import type { Store } from '../../../store/store.ts';
import { TRACE_LIMITS } from './limits.ts';
import { documentsIn } from './otlp/json.ts';
import { decodeRequest } from './otlp/protobuf.ts';
import { type ReadSpans, spansIn } from './otlp/spans.ts';
import { ReceivedSpans } from './store/spans.ts';

export type Encoding = 'json' | 'protobuf';

/** OTLP's answer to a request that was taken. It is empty if every span was. */
interface ExportResponse {
  partialSuccess?: { rejectedSpans: string; errorMessage: string };
}

const PLACE = 'body';

export function readRequest(bytes: Uint8Array, encoding: Encoding): Promise<ReadSpans> {
  const bounds = TRACE_LIMITS.request;
  const documents =
    encoding === 'json' ? documentsIn(decodeText(bytes), PLACE, bounds) : [decodeRequest(bytes, PLACE, bounds)];
  return spansIn(documents, bounds);
}

function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal('invalid', 'The body is not UTF-8 text. Check its Content-Type and Content-Encoding.');
  }
}

/** When this returns, the spans are stored, and those with text to judge are in the queue. */
export async function receiveSpans(store: Store, { spans, problems }: ReadSpans): Promise<ExportResponse> {
  const received = new ReceivedSpans(store.db);
  const admitted = await received.admitted(spans);
  await received.addSent(spans.filter(({ service }) => admitted.has(service)));
  const crowdedOut = spans
    .filter(({ service }) => !admitted.has(service))
    .map(({ service }) => `The service "${service}" is beyond the limit of ${TRACE_LIMITS.services} services.`);
  const [first, ...others] = [...problems, ...crowdedOut];
  if (first === undefined) return {};
  const errorMessage = others.length > 0 ? `${first} That is the first of ${others.length + 1}.` : first;
  return { partialSuccess: { rejectedSpans: String(others.length + 1), errorMessage } };
}
