import type { Memory, MemoryKind } from '../../protocol/recall.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { describeOutcome } from '../../service/viewing/outcome.ts';

const TEXT_LENGTH = 1_000;

/** What is worth finding again in an entry, if anything. It reads nothing else, so memory can be rebuilt from records. */
export function memoryOf(incident: { id: string; name: string }, entry: Entry): Memory | null {
  const memory = (kind: MemoryKind, text: string, topic: string = entry.type): Memory => ({
    ...{ incidentId: incident.id, seq: entry.seq, at: entry.at, kind, topic },
    text: text.replace(/\p{Cc}+/gu, ' ').slice(0, TEXT_LENGTH),
  });
  switch (entry.type) {
    case 'state.bumped':
    case 'evidence.noted': {
      const isBookkeeping = entry.type === 'evidence.noted' && entry.data.source === 'system';
      return isBookkeeping ? null : memory('report', entry.data.summary, `evidence:${entry.data.evidence.kind}`);
    }
    case 'plan.committed':
      return memory('decision', `${entry.data.basis === 'agreement' ? 'Agreed' : 'Chosen'}: ${entry.data.summary}`);
    case 'escalation.decided':
      return memory('decision', `${entry.data.by} chose ${entry.data.choice}: ${entry.data.reason}`);
    case 'incident.closed':
      return memory('outcome', `${incident.name} ended. ${describeOutcome(entry.data.outcome)}`.trim());
    default:
      return null;
  }
}
