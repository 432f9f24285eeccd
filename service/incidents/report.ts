import { parseRequest } from '../../files/field-problems.ts';
import { jsonBytes, nestsDeeperThan } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Order, Request } from '../../protocol/request.ts';
import { trialJob } from '../../simulator/checks.ts';
import { requireIncident } from '../process/archive.ts';
import type { Muster } from '../process/muster.ts';
import { isServed, taskQueueAt } from '../resuming/home.ts';
import { tellWorkflow } from '../resuming/resume.ts';
import { ensureWorkflow } from '../resuming/workflow.ts';
import { claimRequest } from './claim.ts';

/** Once the store holds it, the evidence gets exactly one result in the record, whatever becomes of the workflow. */
export async function reportEvidence(muster: Muster, incidentId: string, raw: unknown, by: string): Promise<void> {
  const { tip } = await requireIncident(muster, incidentId);
  if (nestsDeeperThan(LIMITS.nestingDepth, raw) || jsonBytes(raw) > LIMITS.evidenceBytes) {
    throw new Refusal(
      'invalid',
      `Evidence may have ${LIMITS.evidenceBytes} bytes and ${LIMITS.nestingDepth} levels at most.`,
    );
  }
  const { domain } = await muster.simulators.setting(incidentId, tip);
  const evidence = parseRequest(domain.evidenceSchema, raw);

  // A retry is judged by its first arrival, since the world may have moved on, by this very evidence.
  const isRetry = (await muster.store.requests.find(incidentId, [evidence.id])).size > 0;
  if (!isRetry && !tip.head.closed) {
    const rejection = await muster.simulators.run(trialJob, incidentId, evidence, { at: tip, lane: 'reading' });
    if (rejection !== null) throw new Refusal('invalid', rejection);
  }
  await send(muster, incidentId, evidence.id, { kind: 'evidence', evidence, by });
}

/** Pauses, steps, resumes or closes an incident, or works its clock. */
export async function controlIncident(
  muster: Muster,
  incidentId: string,
  { id, ...order }: Order & { id: string; by: string },
): Promise<void> {
  await requireIncident(muster, incidentId);
  await send(muster, incidentId, id, { kind: 'control', ...order });
}

/** A retry signals again, since the first attempt may have died between the claim and the signal. */
async function send(muster: Muster, incidentId: string, id: string, request: Request): Promise<void> {
  if ((await claimRequest(muster, incidentId, id, request)) === 'answered') return;
  const { home } = await requireIncident(muster, incidentId);
  const backlog =
    request.kind === 'evidence' ? await muster.store.requests.backlog(incidentId, LIMITS.signalledBacklog) : [];
  if (backlog.length === LIMITS.signalledBacklog && !backlog.includes(id)) return;
  const isInReach =
    home !== null && taskQueueAt(muster, home) !== null && (await isServed(muster, { id: incidentId, home }));
  if (isInReach && (await tellWorkflow(muster, incidentId, id, request))) return;
  await ensureWorkflow(muster, incidentId);
}
