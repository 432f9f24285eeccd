import { z } from 'zod';
import type { Entry } from './record/entry.ts';

export const MEMORY_KINDS = ['report', 'decision', 'outcome'] as const;

const TEXT_LENGTH = 1_000;

export const memorySchema = z.object({
  incidentId: z.string(),
  seq: z.int().describe('The entry that it was made from.'),
  at: z.string(),
  kind: z.enum(MEMORY_KINDS),
  topic: z.string().describe('The type of that entry or, for a report, "evidence:" and the kind of evidence.'),
  text: z.string(),
});

export type Memory = z.infer<typeof memorySchema>;
export type MemoryKind = Memory['kind'];

/** What the agents of later incidents may recall, beside plans. List only what every agent was free to know. */
export interface Recallable {
  /** Kinds of evidence for which `describeEvidence` gives away nothing private or hidden. */
  evidence: readonly string[];
  /** Whether the figures at the top level of the outcome give away no observation. */
  outcome: boolean;
}

/** A person's reason is never among these, since people see every secret and may repeat one. */
export function topicsForAgents({ evidence, outcome }: Recallable = { evidence: [], outcome: false }): string[] {
  return ['plan.committed', ...(outcome ? ['incident.closed'] : []), ...evidence.map((kind) => `evidence:${kind}`)];
}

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
      return memory('decision', `${entry.data.basis === 'human' ? 'Chosen' : 'Agreed'}: ${entry.data.summary}`);
    case 'escalation.decided':
      return memory('decision', `${entry.data.by} chose ${entry.data.choice}: ${entry.data.reason}`);
    case 'incident.closed':
      return memory('outcome', `${incident.name} ended. ${describeOutcome(entry.data.outcome)}`.trim());
    default:
      return null;
  }
}

/** Its plain figures, such as "Peak water: 61. Loss: 540." */
export function describeOutcome(outcome: Record<string, unknown> | null): string {
  const label = (name: string): string =>
    name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (one) => one.toUpperCase());
  return Object.entries(outcome ?? {})
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => `${label(name)}: ${value}.`)
    .sort()
    .join(' ');
}
