import { MessageChannel } from 'node:worker_threads';
import pLimit from 'p-limit';
import { verifyInThread } from '../api/verify-stored.ts';
import type { VerifyOrder } from '../api/verify-thread.ts';
import type { Answer, Questions } from '../domains/external/wire.ts';
import { hashOf } from '../protocol/canonical.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Verification } from '../protocol/verify/verify.ts';
import { clientFor, REQUESTS_AT_ONCE, VERSION_MS, withMetrics } from '../simulator/outside/asker.ts';
import { answerOn } from '../simulator/outside/blocking.ts';

/** Repeats a record's forecasts with the simulator at `url`. If that fails to answer, the record is not blamed. */
export async function verifyWithSimulator(order: VerifyOrder, url: string): Promise<Verification> {
  const client = await clientFor({ url, name: url });
  const unchecked = (error: Error): never => {
    throw new Refusal('invalid', `${error.message} So the record was not checked.`);
  };
  const version = await client.version(VERSION_MS).catch(unchecked);
  const known = new Map<string, Answer>();
  const { port1, port2: port } = new MessageChannel();
  const throwIfUnanswered = answerOn(port1, ({ context, plans, needs }: Questions) => {
    const [setting, limit] = [hashOf(context), pLimit(REQUESTS_AT_ONCE)];
    return limit
      .map(plans, async (plan) => {
        const key = hashOf([setting, plan]);
        const answer = known.get(key) ?? withMetrics(url, await client.forecast(context, plan), needs);
        known.set(key, answer);
        return answer;
      })
      .catch(unchecked)
      .finally(() => limit.clearQueue());
  });
  const result = await verifyInThread({ ...order, outside: { version, port } }).finally(() => port1.close());
  throwIfUnanswered();
  return result;
}
