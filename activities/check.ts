import type { Check, Finding } from '../protocol/checks/findings.ts';
import { requestIdsOf, runCheck } from '../protocol/checks/run.ts';
import type { Dependencies } from './dependencies.ts';
import { awaitLoopShare } from './loop-share.ts';
import { simulate } from './simulator-failure.ts';

export interface CheckRequest {
  incidentId: string;
  check: Check;
}

export async function check({ store }: Dependencies, { incidentId, check: asked }: CheckRequest): Promise<Finding> {
  const ids = requestIdsOf(asked);
  const requests = await store.requests.find(incidentId, ids);
  const answered = new Set((await store.records.answers(incidentId, ids)).keys());
  if (asked.type === 'escalation') await awaitLoopShare();
  const { finding, content } = await simulate(store, incidentId, (situation) =>
    runCheck(asked, { situation, requests, answered }),
  );
  await store.records.keep(incidentId, content);
  return finding;
}
