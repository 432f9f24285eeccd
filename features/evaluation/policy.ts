import { z } from 'zod';
import { parseDocument } from '../../files/document.ts';
import { packagePath } from '../../files/package-path.ts';
import { problemsOf, refuseProblems } from '../../files/problems.ts';
import { tidy, withoutAnchorFields } from '../../files/shape.ts';
import { readText } from '../../files/text.ts';
import { describeIssues } from '../../protocol/message.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { configFile, loadConfig } from '../../service/process/config.ts';
import { checkedCriteriaSchema, type Policy, policySchema } from './judge/policy.ts';

const POLICY_BYTES = 256 * 1024;

/** A policy file or, without one, the default policy. */
export async function loadPolicy(
  file = packagePath('features', 'evaluation', 'judge', 'policy.yaml'),
): Promise<Policy> {
  const source = parseDocument(await readText(file, POLICY_BYTES), file);
  const shape = [z.toJSONSchema(policySchema, { io: 'input' })];
  const parsed = policySchema.safeParse(tidy(withoutAnchorFields(source.value, shape), shape, source.typed), {
    reportInput: true,
  });
  if (!parsed.success) throw refuseProblems(source, problemsOf(parsed.error.issues, shape));
  return parsed.data;
}

/** Adds the criteria that the config file gives as functions. One takes the place of the policy's own of the same id. */
export async function withOwnChecks(policy: Policy, env: NodeJS.ProcessEnv): Promise<Policy> {
  const parsed = checkedCriteriaSchema.safeParse((await loadConfig(env)).criteria);
  if (!parsed.success) throw new Refusal('invalid', `${configFile(env)}: criteria: ${describeIssues(parsed.error)}.`);
  const twice = parsed.data.find(({ id }, at, all) => all.findIndex((other) => other.id === id) < at);
  if (twice) throw new Refusal('invalid', `${configFile(env)}: the criterion "${twice.id}" is given twice.`);
  const own = parsed.data.map((criterion) => ({
    ...criterion,
    examples: [],
    forbid: policy.criteria.find(({ id }) => id === criterion.id)?.forbid ?? [],
  }));
  // One that replaces another takes its place in the order.
  const byId = new Map([...policy.criteria, ...own].map((criterion) => [criterion.id, criterion]));
  return { ...policy, criteria: [...byId.values()] };
}
