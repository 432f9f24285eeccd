import { Context } from '@temporalio/activity';
import { meetsRule } from '../protocol/agreement.ts';
import { requestFor } from '../protocol/checks/arrival.ts';
import type { Check, Finding } from '../protocol/checks/findings.ts';
import { takeInWithoutSimulator } from '../protocol/checks/intake.ts';
import { type Checked, keeping, requestIdsOf } from '../protocol/checks/run.ts';
import { LIMITS } from '../protocol/limits.ts';
import { OutOfStep } from '../protocol/record/append-errors.ts';
import type { Tip } from '../protocol/record/chain.ts';
import { checkPosition } from '../protocol/record/guard.ts';
import type { WriterPosition } from '../protocol/record/writer.ts';
import { acceptorsOf } from '../protocol/tally.ts';
import { checkJob } from '../simulator/checks.ts';
import type { Store } from '../store/store.ts';
import { declineIfUnfit } from './decline.ts';
import type { Dependencies } from './dependencies.ts';
import { isLastFault } from './failures.ts';

export interface CheckRequest {
  incidentId: string;
  writer: WriterPosition;
  check: Check;
}

export async function check(
  dependencies: Dependencies,
  { incidentId, writer, check: given }: CheckRequest,
): Promise<Finding> {
  const { store, simulators } = dependencies;
  const tip = await store.records.requireTip(incidentId);
  checkPosition(tip, writer);
  await declineIfUnfit(dependencies, incidentId, tip);
  if (given.type === 'gate') await requireAgreement(store, incidentId, tip, given.planHashes);
  if (given.type === 'gate' || given.type === 'decision') {
    const edition = simulators.editionOf(await store.ledgers.at(incidentId, tip));
    if (edition) await simulators.outside.requireCurrent(edition);
  }
  const { asked, unread } = await withBacklog(store, incidentId, given);
  const { finding, content } = await simulate(dependencies, incidentId, tip, asked);
  if (asked.type === 'decision' && finding.type === 'decision' && finding.result === 'refused') {
    await store.requests.refuse(incidentId, asked.decision.id, finding.detail);
  }
  const request = finding.type === 'arrival' && requestFor((await store.ledgers.at(incidentId, tip)).opening, finding);
  if (request) await store.requests.claim(incidentId, ...request);
  await store.records.keep(incidentId, content);
  return finding.type === 'intake' && unread.length > 0 ? { ...finding, unread } : finding;
}

/** An older store may have been restored, which lacks the exchanges in which the round agreed. */
async function requireAgreement(store: Store, incidentId: string, tip: Tip, planHashes: string[]): Promise<void> {
  const { terms, discussion } = await store.ledgers.at(incidentId, tip);
  if (!terms || !planHashes.every((planHash) => meetsRule(terms, acceptorsOf(discussion.tally, planHash))))
    throw new OutOfStep('The record lacks the agreement.');
}

/**
 * A signal can be lost with Temporal's database, or not be sent at all. So an intake also reads the requests that arrived
 * before those that it names, which keeps evidence in its order, and says which came after them.
 */
async function withBacklog(
  store: Store,
  incidentId: string,
  asked: Check,
): Promise<{ asked: Check; unread: string[] }> {
  if (asked.type !== 'intake') return { asked, unread: [] };
  const named = new Set(asked.ids);
  const backlog = await store.requests.backlog(incidentId, 2 * LIMITS.requestsPerIntake);
  // A protected round's queue is still pending too, and must not be read again.
  const end = asked.queueing ? 0 : backlog.findLastIndex((id) => named.has(id)) + 1;
  const earlier = new Set(backlog.slice(0, end));
  const skipped = [...earlier].some((id) => !named.has(id));
  const ids = skipped ? [...new Set([...earlier, ...asked.ids])] : asked.ids;
  return { asked: { ...asked, ids }, unread: backlog.slice(end).filter((id) => !named.has(id)) };
}

async function simulate(
  { store, simulators }: Dependencies,
  incidentId: string,
  at: Tip,
  asked: Check,
): Promise<Checked> {
  const ids = requestIdsOf(asked);
  const requests = await store.requests.pending(incidentId, ids);
  const answered = new Set((await store.records.answers(incidentId, ids)).keys());
  const options = { at, signal: Context.current().cancellationSignal };
  try {
    return await simulators.run(checkJob, incidentId, { check: asked, requests, answered }, options);
  } catch (error) {
    if (!isLastFault(error)) throw error;
    const detail = error.message.slice(0, LIMITS.reasonLength);
    if (asked.type === 'decision') {
      await store.requests.refuse(incidentId, asked.decision.id, `The simulator failed on this decision: ${detail}`);
    }
    if (asked.type !== 'intake') throw error;
    return keeping((keep) => ({
      type: 'intake',
      ...takeInWithoutSimulator({ requests, answered }, ids, detail, keep),
    }));
  }
}
