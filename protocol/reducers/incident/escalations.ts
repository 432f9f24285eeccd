import type { QuestionFact } from '../../checks/findings.ts';
import type { RoundFailure } from '../../escalation.ts';
import type { ContentRef, DataOf } from '../../record/entry.ts';
import { HOLD, RENEGOTIATE } from '../../standing-options.ts';
import type { EscalationFact } from './state.ts';
import type { Transition } from './transition.ts';

export function raise(
  t: Transition,
  fact: Pick<EscalationFact, 'subject' | 'options'>,
  body: ContentRef | Partial<DataOf<'escalation.raised'>>,
): void {
  const { state } = t;
  state.counters = { ...state.counters, escalations: state.counters.escalations + 1 };
  const escalationId = `escalation-${state.counters.escalations}`;
  state.escalations = [...state.escalations, { id: escalationId, stateVersion: state.stateVersion, ...fact }];
  if (typeof body === 'string') t.record('escalation.raised', { escalationId }, body);
  else t.record('escalation.raised', { escalationId, ...body });
}

/** For when the simulator cannot even lay out the options. */
export function raiseBare(t: Transition, failure: RoundFailure, fault: string): void {
  const options = [HOLD, RENEGOTIATE];
  const reason = failure.detail.includes(fault)
    ? failure.detail
    : `${failure.detail} The options could not be worked out: ${fault}`;
  const body = { subject: null, cause: 'fault' as const, reason, proved: false, proof: null, options };
  raise(t, { subject: null, options: options.map(({ id }) => id) }, body);
}

export function withdraw(t: Transition, reason: string, which: (open: EscalationFact) => boolean): void {
  for (const { id } of t.state.escalations.filter(which))
    t.record('escalation.withdrawn', { escalationId: id, reason });
  t.state.escalations = t.state.escalations.filter((open) => !which(open));
}

/** With nobody to answer and no standing instruction, nothing is committed and time goes on. A fault or a fatal failure still waits, since it would only recur. */
export function carryOnUnattended(t: Transition, failure: Omit<RoundFailure, 'detail'>): void {
  const { bounds, instructed } = t.state.setup;
  if (!bounds.unattended || instructed || failure.cause === 'fault' || failure.fatal) return;
  withdraw(t, 'The run is unattended, so it goes on with nothing new ordered.', (open) => open.subject === null);
  t.state.want = 'time';
}

/** A question stays open through bumps, until its own options change. */
export function syncQuestions(t: Transition, questions: QuestionFact[]): void {
  if (t.state.phase !== 'open') return;
  const same = (open: EscalationFact, question: QuestionFact): boolean =>
    open.subject === question.subject && open.options.join('\n') === question.options.join('\n');
  withdraw(t, 'Its options changed.', (open) => open.subject !== null && !questions.some((asked) => same(open, asked)));
  for (const { content, ...question } of questions) {
    if (!t.state.escalations.some((open) => same(open, { content, ...question }))) raise(t, question, content);
  }
}
