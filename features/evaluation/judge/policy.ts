import { z } from 'zod';
import { hashOf } from '../../../protocol/canonical.ts';
import type { Check } from './own-check.ts';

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
  /** Phrases on which it fails, whichever judge is asked. */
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

/** The `criteria` of the config file, which join whichever policy is in force. */
export const checkedCriteriaSchema = z
  .array(
    criterionSchema.pick({ id: true, description: true, appliesTo: true }).extend({
      check: z.custom<Check>((value) => typeof value === 'function', 'give a function of the output'),
      /** Raise it when something that `check` calls has changed. */
      version: z.union([z.string(), z.number()]).optional(),
    }),
  )
  .max(MAX_CRITERIA);

export type Criterion = z.infer<typeof criterionSchema> & { check?: Check };
export type Policy = Omit<z.infer<typeof policySchema>, 'criteria'> & { criteria: Criterion[] };
type OutputKind = (typeof OUTPUT_KINDS)[number];

/** Such as `safety@1+3fa4c2d1`. The hash keeps an edit apart from its original even if `version` was not raised. */
export function policyVersion(policy: Policy): string {
  const criteria = policy.criteria.map(({ check, ...stated }) =>
    check ? { ...stated, check: String(check) } : stated,
  );
  return `${policy.name}@${policy.version}+${hashOf(criteria).slice(0, 8)}`;
}

/** An output of no stated kind is held to every criterion. */
export function criteriaFor(policy: Policy, kind: OutputKind | undefined): Criterion[] {
  return policy.criteria.filter(({ appliesTo }) => kind === undefined || appliesTo.includes(kind));
}
