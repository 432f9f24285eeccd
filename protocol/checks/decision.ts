import type { Decision } from '../request.ts';
import { assessAll, questionsOf } from './evidence.ts';
import type { DecisionFinding, Keep } from './findings.ts';
import { describeViolations, gate, holdOf } from './gate.ts';
import type { CheckInputs } from './inputs.ts';

/** Works out what a person's choice would do. Whether it is still in time is for the incident to say. */
export function weighDecision({ situation, requests }: CheckInputs, decision: Decision, keep: Keep): DecisionFinding {
  const request = requests.get(decision.id);
  const escalation = situation.escalations.find((open) => open.escalationId === decision.escalationId);
  const option = escalation?.options.find(({ id }) => id === decision.choice);
  if (request?.kind !== 'decision' || request.decision.escalationId !== decision.escalationId || !option) {
    return { result: 'refused', detail: `Decision ${decision.id} matches no request and option in the store.` };
  }
  const content = keep({ by: request.by, reason: request.reason });

  if (option.evidence) {
    const evidence = { ...option.evidence, id: `decision:${decision.id}` };
    const after = assessAll(situation, [{ evidence, source: 'person', by: request.by }], keep);
    return {
      result: 'answer',
      content,
      changes: { facts: after.facts, questions: questionsOf(after.situation, keep) },
    };
  }
  if (option.id === 'renegotiate') return { result: 'renegotiate', content };

  const plan = option.plan ?? holdOf(situation);
  const { violations, commit } = gate(situation, plan, 'human');
  if (violations.length === 0) return { result: 'commit', content, commit: keep(commit) };
  return { result: 'refused', detail: `That plan is infeasible: ${describeViolations(violations)}` };
}
