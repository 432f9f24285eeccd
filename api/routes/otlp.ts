import { promisify } from 'node:util';
import { unzip } from 'node:zlib';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import pLimit from 'p-limit';
import { TRACE_LIMITS } from '../../features/evaluation/traces/limits.ts';
import { encodeAnswer } from '../../features/evaluation/traces/otlp/protobuf.ts';
import { type Encoding, readRequest, receiveSpans } from '../../features/evaluation/traces/receive.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { problemSchema } from '../../service/shapes/problem.ts';
import { readBytes } from '../body.ts';
import type { Exchange, Services } from '../context.ts';
import { answerError, refuse } from '../problem.ts';
import { RateLimit } from '../rate.ts';
import type { Router } from '../router.ts';

const PATH = '/v1/traces';
const MEDIA_TYPES = { json: 'application/json', protobuf: 'application/x-protobuf' } as const;

/** Requests that are unpacked and stored at once. A small body can take a hundred times its size to read. */
const READ_AT_ONCE = 2;

/** The codes of `google.rpc.Status`. */
const RPC_CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 405: 12, 413: 8, 415: 3, 429: 8, 503: 14 };
const RPC_INTERNAL = 13;

/** OTLP fixes this route's path, bodies and errors, so it is outside `/api/v1` and its description. */
export function addOtlpRoutes({ app, guard }: Router, { archive }: Services): void {
  const spanRate = new RateLimit(TRACE_LIMITS.spansPerMinute, 'spans');
  const byteRate = new RateLimit(TRACE_LIMITS.bytesPerMinute, 'bytes of spans');
  const inTurn = pLimit(READ_AT_ONCE);
  /** The token of each request whose body is on its way, or waits for its turn. */
  const open = new Map<Exchange, string>();

  async function receive(c: Exchange, encoding: Encoding | undefined): Promise<object> {
    if (c.req.method !== 'POST') {
      c.header('Allow', 'POST');
      throw refuse(405, 'Send spans with POST.');
    }
    const { tokenId } = await guard.admit(c, 'send');
    if (!encoding) throw refuse(415, `Give the Content-Type ${Object.values(MEDIA_TYPES).join(' or ')}.`);
    const isPacked = isCompressed(c);
    const requireRoom = (): void => {
      for (const rate of [spanRate, byteRate]) rate.requireRoom(c, tokenId);
    };
    requireRoom();
    if ([...open.values()].filter((holder) => holder === tokenId).length >= TRACE_LIMITS.requestsAtOnce) {
      c.header('Retry-After', '1');
      throw refuse(429, `The limit is ${TRACE_LIMITS.requestsAtOnce} requests at once. Try again in 1 s.`);
    }
    open.set(c, tokenId);
    const sent = await readBytes(c, TRACE_LIMITS.request.bytes);
    return inTurn(async () => {
      requireRoom();
      const bytes = isPacked ? await unpack(sent) : sent;
      byteRate.count(tokenId, bytes?.length ?? TRACE_LIMITS.request.bytes);
      if (!bytes) throw refuse(413, `The body may have ${TRACE_LIMITS.request.bytes} bytes at most once unpacked.`);
      const read = await readRequest(bytes, encoding);
      spanRate.count(tokenId, read.count);
      return receiveSpans(archive.store, read);
    });
  }

  app.all(PATH, async (c) => {
    const encoding = encodingOf(c);
    const answer = (type: 'Response' | 'Status', body: object, status: ContentfulStatusCode): Response =>
      encoding === 'protobuf'
        ? c.body(encodeAnswer(type, body), status, { 'Content-Type': MEDIA_TYPES.protobuf })
        : c.body(JSON.stringify(body), status, { 'Content-Type': MEDIA_TYPES.json });
    try {
      return answer('Response', await receive(c, encoding), 200);
    } catch (error) {
      // OTLP has 400 for all bad data.
      const cause = error instanceof Refusal ? refuse(400, error.message) : (error as Error);
      const { status, detail } = problemSchema.parse(await answerError(cause, c).json());
      const failure = { code: RPC_CODES[status] ?? RPC_INTERNAL, message: detail };
      return answer('Status', failure, status as ContentfulStatusCode);
    } finally {
      open.delete(c);
    }
  });
}

function encodingOf(c: Exchange): Encoding | undefined {
  const type = c.req.header('Content-Type')?.split(';')[0]?.trim().toLowerCase();
  if (type === MEDIA_TYPES.json) return 'json';
  return type === MEDIA_TYPES.protobuf || type === 'application/protobuf' ? 'protobuf' : undefined;
}

function isCompressed(c: Exchange): boolean {
  const coding = c.req.header('Content-Encoding')?.trim().toLowerCase() || 'identity';
  if (!['identity', 'gzip', 'deflate'].includes(coding)) throw refuse(415, 'Compress with gzip, or not at all.');
  return coding !== 'identity';
}

/** Null if it is over the limit, at which unpacking stops. */
function unpack(packed: Buffer): Promise<Buffer | null> {
  return promisify(unzip)(packed, { maxOutputLength: TRACE_LIMITS.request.bytes }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code === 'ERR_BUFFER_TOO_LARGE') return null;
      throw refuse(400, `The body is not compressed as its Content-Encoding says (${error.message}).`);
    },
  );
}
