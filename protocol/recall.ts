import { z } from 'zod';

export const MEMORY_KINDS = ['report', 'decision', 'outcome'] as const;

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
