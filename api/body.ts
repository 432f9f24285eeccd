import { nestsDeeperThan } from '../protocol/canonical.ts';
import type { Exchange } from './context.ts';
import { HTTP_LIMITS } from './limits.ts';
import { refuse } from './problem.ts';

/** Reading stops at the limit, whatever length the request declares. */
export async function readBytes(c: Exchange, limitBytes: number): Promise<Buffer> {
  const tooLarge = (): Error => refuse(413, `The body may have ${limitBytes} bytes at most.`);
  if (Number(c.req.header('Content-Length')) > limitBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of c.req.raw.body?.values({ preventCancel: true }) ?? []) {
      bytes += chunk.length;
      if (bytes > limitBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw refuse(400, 'The body was cut off.');
  }
  if (bytes > limitBytes) throw tooLarge();
  return Buffer.concat(chunks);
}

/** An empty body counts as `{}`. */
export async function readJson(c: Exchange, limitBytes: number): Promise<unknown> {
  const value = parse(await readBytes(c, limitBytes));
  if (nestsDeeperThan(HTTP_LIMITS.nestingDepth, value)) {
    throw refuse(422, `The body may be nested ${HTTP_LIMITS.nestingDepth} levels deep at most.`);
  }
  if (holdsHalfCharacter(value)) throw refuse(422, 'The body holds half of a character (a lone surrogate).');
  return value;
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes) || '{}');
  } catch (error) {
    throw refuse(400, `The body is not JSON in UTF-8: ${error instanceof Error ? error.message : error}`);
  }
}

/** Such text has no canonical form, so it could not be hashed into a record. */
function holdsHalfCharacter(value: unknown): boolean {
  if (typeof value === 'string') return /\p{Surrogate}/u.test(value);
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsHalfCharacter);
}
