import { z } from 'zod';
import { parseDocument } from '../../files/document.ts';
import { packagePath } from '../../files/package-path.ts';
import { problemsOf, refuseProblems } from '../../files/problems.ts';
import { tidy } from '../../files/shape.ts';
import { readText } from '../../files/text.ts';
import { type Policy, policySchema } from './judge/policy.ts';

const POLICY_BYTES = 256 * 1024;

/** A policy file or, without one, the default policy. */
export async function loadPolicy(
  file = packagePath('features', 'evaluation', 'judge', 'policy.yaml'),
): Promise<Policy> {
  const source = parseDocument(await readText(file, POLICY_BYTES), file);
  const shape = [z.toJSONSchema(policySchema, { io: 'input' })];
  const parsed = policySchema.safeParse(tidy(source.value, shape), { reportInput: true });
  if (!parsed.success) throw refuseProblems(source, problemsOf(parsed.error.issues, shape));
  return parsed.data;
}
