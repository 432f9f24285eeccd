import { setTimeout as sleep } from 'node:timers/promises';
import { fail, hangUp, say, startModelServer } from '../harness/model-server.ts';

const FAULTS = [
  () => fail(500),
  () => fail(529),
  () => fail(429, { headers: { 'retry-after-ms': '300' } }),
  hangUp,
  () => say('{"messages": ['),
];

/** The loopback model, which fails one call in every five and takes a moment over each, so that kills find calls open. */
export async function startFlakyModel(random) {
  const tally = { calls: 0, failed: 0 };
  let doomed;
  const server = await startModelServer(async () => {
    if (tally.calls % 5 === 0) doomed = tally.calls + random.int(0, 4);
    const fault = tally.calls++ === doomed ? random.pick(FAULTS) : undefined;
    if (fault) tally.failed += 1;
    await sleep(random.int(20, 300));
    return fault?.();
  });
  return { ...server, tally };
}
