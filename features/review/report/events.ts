import type { Entry } from '../../../protocol/record/entry.ts';
import type { Setting } from '../../../protocol/record/situation.ts';
import { withoutSecrets } from '../../../protocol/secrets.ts';
import { namesOf, planName } from '../why/wording.ts';

export interface ReportedEvent {
  seq: number;
  atSeconds: number;
  text: string;
}

/** The course of an incident in a sentence an entry, without the agents' talk. */
export function eventsIn(record: Entry[], setting: Setting, secrets: boolean): ReportedEvent[] {
  let atSeconds = setting.opening.fork?.start.timeSeconds ?? 0;
  return record.flatMap((entry) => {
    if (entry.type === 'time.advanced') atSeconds = entry.data.toSeconds;
    const text = tell(secrets ? entry : withoutSecrets(setting.domain, entry), setting);
    return text ? { seq: entry.seq, atSeconds, text } : [];
  });
}

function tell({ type, data, round, stateVersion }: Entry, setting: Setting): string | null {
  switch (type) {
    case 'incident.opened':
      return `${data.by} opened the incident.`;
    case 'state.bumped':
    case 'evidence.noted': {
      if (type === 'evidence.noted' && data.source === 'system') return null;
      const effect = type === 'state.bumped' ? `That made state version ${stateVersion}.` : 'That changed no plan.';
      return `${data.by ? `${data.by} reported: ` : ''}${data.summary} ${effect}`;
    }
    case 'evidence.rejected':
      return `The evidence "${data.evidence.id}" was rejected, and changed nothing. ${data.reason}`;
    case 'round.ended':
      return data.outcome === 'voided'
        ? `Round ${round} was voided, and every acceptance in it. ${data.reason ?? ''}`
        : null;
    case 'plan.committed':
      return `${data.basis === 'agreement' ? `${namesOf(setting, data.acceptedBy)} agreed on` : 'That committed'} ${planName(data.planHash)}.`;
    case 'escalation.raised':
      return `A person was asked. ${data.reason}`;
    case 'escalation.decided':
      return `${data.standing ? `The standing instruction of ${data.by}` : data.by} chose ${data.choice}: ${data.reason}`;
    case 'escalation.withdrawn':
      return `The question lapsed. ${data.reason}`;
    case 'advisory.approved':
      return `${data.by} approved the advisory ${data.advisoryId}.`;
    case 'incident.closing':
      return `${data.by} asked to close the incident.`;
    case 'incident.closed':
      return 'The incident closed.';
    default:
      return null;
  }
}
