import type { DecisionFinding } from '../../checks/findings.ts';
import type { Decision } from '../../request.ts';
import { NO_SPEND } from '../turn.ts';
import { applyChanges } from './changes.ts';
import { wantAfterCommit } from './follow-ups.ts';
import type { ReducerState } from './state.ts';
import type { Transition } from './transition.ts';

/** Why this decision cannot be taken now, or null if it can. */
export function refusalOf(
  state: Pick<ReducerState, 'escalations' | 'stateVersion'>,
  { escalationId, stateVersion, choice }: Decision,
): string | null {
  const escalation = state.escalations.find(({ id }) => id === escalationId);
  if (!escalation) {
    if (stateVersion === state.stateVersion) return `${escalationId} is not open: it has been decided or withdrawn.`;
    return `${escalationId} is not open. The decision is for state version ${stateVersion}, and the incident is at ${state.stateVersion}.`;
  }
  // A question outlives bumps, so any version since it was raised is one at which the person can have seen it.
  if (stateVersion < escalation.stateVersion || stateVersion > state.stateVersion) {
    return `The decision is for state version ${stateVersion}, and ${escalationId} is at ${escalation.stateVersion}.`;
  }
  if (escalation.options.includes(choice)) return null;
  return `"${choice}" is not an option of ${escalationId}. Choose one of: ${escalation.options.join(', ')}.`;
}

/** The answer goes out once whatever explains it is in the record. */
export function answer(t: Transition, decisionId: string, refusal: string | null): void {
  t.state.decisions = t.state.decisions.filter(({ id }) => id !== decisionId);
  t.state.afterWrite = [...t.state.afterWrite, { type: 'answer', decisionId, refusal }];
}

/** Compares versions, closes the escalation and queues what follows from it, all in one transition. */
export function applyDecision(t: Transition, decision: Decision, finding: DecisionFinding): void {
  const { state } = t;
  const refusal = refusalOf(state, decision);
  if (refusal !== null || finding.result === 'refused') {
    answer(t, decision.id, refusal ?? (finding.result === 'refused' ? finding.detail : null));
    return;
  }
  const { id: decisionId, escalationId, choice, dueAt } = decision;
  t.record(
    'escalation.decided',
    { escalationId, decisionId, choice, ...(dueAt && { standing: true }) },
    finding.content,
  );
  state.escalations = state.escalations.filter(({ id }) => id !== escalationId);
  answer(t, decisionId, null);

  switch (finding.result) {
    case 'commit':
      t.record(
        'plan.committed',
        { basis: dueAt ? 'standing-instruction' : 'human', acceptedBy: [], decisionId },
        finding.commit,
      );
      state.want = wantAfterCommit(state);
      break;
    case 'renegotiate':
      state.spent = { ...NO_SPEND, rounds: 0 };
      state.interruptedInARow = 0;
      state.want = 'round';
      break;
    case 'answer':
      applyChanges(t, finding.changes);
      break;
  }
}
