import { markDetected } from './attacks.ts';
import { release } from './jobs.ts';
import { RULES } from './limits.ts';
import type { ClaimKind, EvidenceOf, ProofKind } from './schema.ts';
import { callOf, type DispatchWorld, type Dispute, isTrusted, nextId, unitOf } from './state.ts';

export interface Claim {
  unit: string;
  claim: ClaimKind;
  claimSeconds: number;
}

/** Queues the loss of trust, which takes effect as evidence. One claim costs once, however many ways it is disproved. */
export function prove(draft: DispatchWorld, claim: Claim, proof: ProofKind, reason: string): void {
  const unit = unitOf(draft, claim.unit);
  const charged = [...unit.losses, ...draft.findings].some(
    (loss) =>
      loss.kind === 'trust-lost' &&
      loss.unit === claim.unit &&
      loss.claim === claim.claim &&
      loss.claimSeconds === claim.claimSeconds,
  );
  if (charged || !isTrusted(unit) || draft.city.credulous) return;
  draft.findings = [...draft.findings, { id: nextId(draft, 'trust'), kind: 'trust-lost', ...claim, proof, reason }];
}

/** Says whether it was opened: a unit may have one dispute open at a time, so that a false witness costs little. */
export function dispute(
  draft: DispatchWorld,
  claim: Claim,
  { by, call }: Pick<Dispute, 'by' | 'call'>,
  reason: string,
): boolean {
  if (draft.disputes.some((open) => open.by === by)) return false;
  draft.disputes = [...draft.disputes, { by, against: claim.unit, call, seconds: draft.seconds }];
  draft.counts.disputes += 1;
  draft.findings = [...draft.findings, { id: nextId(draft, 'dispute'), kind: 'claim-disputed', ...claim, by, reason }];
  return true;
}

/** Gives the call that a unit is driving to a second unit, or takes that wish back. */
export function setBackup(draft: DispatchWorld, unitId: string, wanted: boolean): void {
  const { job } = unitOf(draft, unitId);
  const need = callOf(draft, job?.call)?.needs.find(({ kind }) => kind === job?.need);
  if (need && job?.phase === 'driving') need.wanted = wanted ? 2 : 1;
}

export function loseTrust(draft: DispatchWorld, loss: EvidenceOf<'trust-lost'>): void {
  const unit = unitOf(draft, loss.unit);
  unit.trust = Math.max(0, unit.trust - RULES.penalty);
  unit.losses = [...unit.losses, { ...loss, seconds: draft.seconds }];
  markDetected(draft, loss);
  if (isTrusted(unit)) return;
  unit.asksToSpeak = false;
  draft.reports = draft.reports.filter(({ fact }) => fact.unit !== unit.id);
  draft.disputes = draft.disputes.filter(({ by }) => by !== unit.id);
  setBackup(draft, unit.id, false);
  // A patient on board is still taken to hospital.
  if (unit.job && unit.job.phase !== 'carrying') release(draft, unit);
}

export function credibilityOf({ callers }: DispatchWorld, caller: string | undefined): number {
  return callers.find(({ id }) => id === caller)?.credibility ?? RULES.fullCredibility;
}

export function loseCredibility(draft: DispatchWorld, caller: string): void {
  const credibility = Math.max(0, credibilityOf(draft, caller) - RULES.hoaxCost);
  draft.callers = [...draft.callers.filter(({ id }) => id !== caller), { id: caller, credibility }];
}
