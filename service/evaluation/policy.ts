import { z } from 'zod';
import { type Policy, policySchema } from '../../judge/policy.ts';
import { packagePath } from '../../temporal/package-path.ts';
import { readText } from '../read-text.ts';
import { parseDocument } from '../scenario/document.ts';
import { problemsOf, refuseProblems } from '../scenario/problems.ts';
import { tidy } from '../scenario/shape.ts';

const POLICY_BYTES = 256 * 1024;

/** A policy file or, without one, the default policy. */
export async function loadPolicy(file = packagePath('judge', 'policy.yaml')): Promise<Policy> {
  const source = parseDocument(await readText(file, POLICY_BYTES), file);
  const shape = [z.toJSONSchema(policySchema, { io: 'input' })];
  const parsed = policySchema.safeParse(tidy(source.value, shape), { reportInput: true });
  if (!parsed.success) throw refuseProblems(source, problemsOf(parsed.error.issues, shape));
  return parsed.data;
}
