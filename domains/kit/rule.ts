import { z } from 'zod';
import { requireKnown } from '../../protocol/scenario.ts';

/** A rule of agreement, as a scenario gives it. */
export const writtenRuleSchema = z.union(
  [z.literal('unanimous'), z.strictObject({ atLeast: z.int().min(1), including: z.array(z.string()).default([]) })],
  { error: 'write "unanimous", or for example { atLeast: 2, including: [a-party] }' },
);

export function checkRule(rule: z.infer<typeof writtenRuleSchema>, parties: string[], context: z.RefinementCtx): void {
  if (rule === 'unanimous') return;
  for (const [index, id] of rule.including.entries()) requireKnown(context, ['rule', 'including', index], id, parties);
  if (rule.atLeast <= parties.length) return;
  const message = `there are only ${parties.length} parties; lower it`;
  context.addIssue({ code: 'custom', path: ['rule', 'atLeast'], message });
}
