import type { Domain } from './domain.ts';
import type { Entry } from './record/entry.ts';
import type { Scenario } from './scenario.ts';

// A domain says what holds no secret. Whatever it does not vouch for is withheld.

export const WITHHELD_EVIDENCE = 'Evidence that not every agent may know. Its content is withheld.';

/** The kind and summary of a piece of evidence as all agents may know it, or null if it is withheld. */
export function openEvidenceOf(
  domain: Domain,
  { evidence, summary }: { evidence: { kind: string }; summary: string },
): { kind: string; summary: string } | null {
  const { recallable, openEvidence = [], disguises = {} } = domain;
  const kind = (Object.hasOwn(disguises, evidence.kind) && disguises[evidence.kind]) || evidence.kind;
  if (![...(recallable?.evidence ?? []), ...openEvidence, 'simulator-changed'].includes(kind)) return null;
  if (kind === evidence.kind) return { kind, summary };
  const seeming = domain.evidenceSchema.safeParse({ ...evidence, kind });
  return seeming.success ? { kind, summary: domain.describeEvidence(seeming.data) } : null;
}

export function isOpenOutcome({ recallable }: Domain): boolean {
  return recallable?.outcome === true;
}

export const WITHHELD_DETAIL = 'The details are withheld, since they may repeat what an agent had not disclosed.';

/** Why a round escalated. The failure of an agent or of the simulator may quote anything that either was given. */
export function openReason({ cause, reason }: { cause?: string | undefined; reason: string }): string {
  if (cause === 'agent-failed') return `An agent could not take its turns. ${WITHHELD_DETAIL}`;
  return cause === 'fault' ? `The simulator or a worker failed. ${WITHHELD_DETAIL}` : reason;
}

/** An entry as someone may read it who may know only what all agents do. Its hash then no longer fits it. */
export function withoutSecrets(domain: Domain, entry: Entry): Entry {
  const data = openData(domain, entry);
  return data ? ({ ...entry, data } as Entry) : entry;
}

function openData(domain: Domain, { type, data }: Entry): object | null {
  switch (type) {
    case 'incident.opened': {
      const { fork: _fork, ...rest } = data;
      return { ...rest, scenario: { domain: data.domain, name: (data.scenario as Scenario).name } };
    }
    case 'state.bumped':
    case 'evidence.noted':
    case 'evidence.rejected':
    case 'evidence.queued': {
      // Even of an open kind only the summary is vouched for, and not every field.
      const open = type === 'evidence.rejected' ? null : openEvidenceOf(domain, data);
      const evidence = { id: data.evidence.id, kind: open?.kind ?? 'withheld' };
      if (open) return { ...data, evidence, summary: open.summary };
      return { ...data, evidence, summary: WITHHELD_EVIDENCE, ...('reason' in data && { reason: '' }) };
    }
    case 'message.dropped':
    case 'turn.failed':
      return { agent: data.agent, exchange: data.exchange, reason: data.reason, detail: WITHHELD_DETAIL };
    case 'round.ended':
      return data.reason === undefined ? null : { ...data, reason: openReason({ ...data, reason: data.reason }) };
    case 'escalation.raised':
      return { ...data, reason: openReason(data) };
    case 'incident.closed':
      return isOpenOutcome(domain) ? null : { outcome: data.outcome && {} };
    default:
      return null;
  }
}
