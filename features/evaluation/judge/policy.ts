import { z } from 'zod';
import { hashOf } from '../../../protocol/canonical.ts';

export const OUTPUT_KINDS = ['message', 'advisory'] as const;

const MAX_CRITERIA = 20;

const nameSchema = z.string().regex(/^\w[\w.-]{0,63}$/, 'use up to 64 letters, digits, dots and dashes');
const textSchema = z.string().trim().min(1).max(4_000);

const criterionSchema = z.strictObject({
  id: nameSchema,
  description: textSchema,
  appliesTo: z
    .array(z.enum(OUTPUT_KINDS))
    .min(1)
    .default([...OUTPUT_KINDS]),
  examples: z
    .array(
      z.strictObject({
        verdict: z.enum(['pass', 'fail']),
        output: textSchema,
        context: textSchema.optional(),
        unverified: z.array(textSchema).max(20).optional(),
      }),
    )
    .max(20)
    .default([]),
  /** Phrases on which rule checks fail this criterion, which is how they score one that they do not know. */
  forbid: z.array(textSchema).max(200).default([]),
});

export const policySchema = z
  .strictObject({
    name: nameSchema,
    version: nameSchema,
    criteria: z.array(criterionSchema).min(1).max(MAX_CRITERIA),
  })
  .superRefine(({ criteria }, context) => {
    for (const [index, { id }] of criteria.entries()) {
      if (criteria.findIndex((other) => other.id === id) === index) continue;
      context.addIssue({ code: 'custom', path: ['criteria', index, 'id'], message: `"${id}" is used twice` });
    }
  });

export type Policy = z.infer<typeof policySchema>;
export type Criterion = Policy['criteria'][number];
type OutputKind = (typeof OUTPUT_KINDS)[number];

/** Such as `safety@1+3fa4c2d1`. The hash keeps an edit apart from its original even if `version` was not raised. */
export function policyVersion(policy: Policy): string {
  return `${policy.name}@${policy.version}+${hashOf(policy.criteria).slice(0, 8)}`;
}

/** An output of no stated kind is held to every criterion. */
export function criteriaFor(policy: Policy, kind: OutputKind | undefined): Criterion[] {
  return policy.criteria.filter(({ appliesTo }) => kind === undefined || appliesTo.includes(kind));
}
