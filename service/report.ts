import { WorkflowNotFoundError } from '@temporalio/client';
import type { SignalDefinition } from '@temporalio/workflow';
import { jsonBytes, nestsDeeperThan } from '../protocol/canonical.ts';
import { assess } from '../protocol/checks/evidence.ts';
import { LIMITS } from '../protocol/limits.ts';
import { describeIssues } from '../protocol/message.ts';
import type { Control, Request } from '../protocol/request.ts';
import type { StoredIncident } from '../store/incidents.ts';
import { controlSignal, evidenceSignal } from '../workflows/messages.ts';
import { requireIncident } from './archive.ts';
import { claimRequest } from './claim.ts';
import { incidentWorkflow, type Muster } from './muster.ts';
import { Refusal } from './refusal.ts';
import { ensureWorkflow } from './start.ts';

/** Resolves once Temporal holds the signal. From then on the evidence gets exactly one result in the record. */
export async function reportEvidence(muster: Muster, incidentId: string, raw: unknown, by: string): Promise<void> {
  const incident = await requireIncident(muster, incidentId);
  if (nestsDeeperThan(LIMITS.nestingDepth, raw) || jsonBytes(raw) > LIMITS.evidenceBytes) {
    throw new Refusal(
      'invalid',
      `Evidence may have ${LIMITS.evidenceBytes} bytes and ${LIMITS.nestingDepth} levels at most.`,
    );
  }
  const situation = await muster.store.situations.at(incidentId);
  const parsed = situation.setting.domain.evidenceSchema.safeParse(raw);
  if (!parsed.success) throw new Refusal('invalid', describeIssues(parsed.error));
  const evidence = parsed.data;

  // A retry is judged by its first arrival, since the world may have moved on, by this very evidence.
  const isRetry = (await muster.store.requests.find(incidentId, [evidence.id])).size > 0;
  if (!isRetry && !situation.head.closed) {
    const trial = assess(situation, { evidence, source: 'person' });
    if (trial.type === 'evidence.rejected') throw new Refusal('invalid', trial.data.reason);
  }
  await send(muster, incident, evidence.id, { kind: 'evidence', evidence, by }, evidenceSignal);
}

/** Pauses, steps, resumes or closes an incident. */
export async function controlIncident(
  muster: Muster,
  incidentId: string,
  { id, control, by }: { id: string; control: Control; by: string },
): Promise<void> {
  await send(muster, await requireIncident(muster, incidentId), id, { kind: 'control', control, by }, controlSignal);
}

/** A retry signals again, since the first attempt may have died between the claim and the signal. */
async function send(
  muster: Muster,
  incident: StoredIncident,
  id: string,
  request: Request,
  signal: SignalDefinition<[string]>,
): Promise<void> {
  const incidentId = incident.id;
  const isAnswered = async (): Promise<boolean> => (await muster.store.records.answers(incidentId, [id])).size > 0;
  await claimRequest(muster, incidentId, id, request);
  if (await isAnswered()) return;
  const closed = new Refusal('conflict', `Incident "${incidentId}" is closed.`);
  try {
    if (!incident.tip.head.closed) {
      await ensureWorkflow(muster, incident);
      return await incidentWorkflow(muster, incidentId).signal(signal, id);
    }
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  }
  if (!(await isAnswered())) throw closed;
}
