import { nestsDeeperThan } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { TryAgain } from '../agent.ts';

/** An answer that asking again would not mend. */
export class BadAnswer extends Error {
  readonly errorClass: 'invalid-output' | 'oversized' | 'refusal' | 'forged';

  constructor(errorClass: BadAnswer['errorClass'], message: string) {
    super(message);
    this.errorClass = errorClass;
  }
}

/** A2A's own wrapping of a message adds these levels. */
const WRAPPING_DEPTH = 12;

/** The `fetch` for a server that is not trusted: it follows no redirect, and reads only so much JSON. */
export function waryFetch(signal: AbortSignal): typeof fetch {
  return async (url, init) => {
    try {
      return Response.json(await jsonOf(await fetch(url, { ...init, redirect: 'manual', signal })));
    } catch (error) {
      if (error instanceof BadAnswer || error instanceof TryAgain || signal.aborted) throw error;
      const { cause = error } = error as Error;
      throw new TryAgain('connection', `The agent gave no answer: ${(cause as Error).message}`);
    }
  };
}

async function jsonOf({ ok, status, body }: Response): Promise<unknown> {
  if (!ok) {
    await body?.cancel();
    const said = `The agent answered with HTTP ${status}.`;
    const passing = status >= 500 || status === 408 || status === 429;
    throw passing ? new TryAgain('unavailable', said) : new BadAnswer('refusal', said);
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > LIMITS.stepBytes) throw new BadAnswer('oversized', `An answer may have ${LIMITS.stepBytes} bytes.`);
    chunks.push(chunk);
  }
  const json: unknown = await new Response(Buffer.concat(chunks)).json().catch(() => {
    throw new BadAnswer('invalid-output', 'The answer is not JSON.');
  });
  if (nestsDeeperThan(LIMITS.nestingDepth + WRAPPING_DEPTH, json)) {
    throw new BadAnswer('oversized', `A message may have ${LIMITS.nestingDepth} levels.`);
  }
  return json;
}
