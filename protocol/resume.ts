import { type DataOf, type Entry, requestAnsweredBy } from './record/entry.ts';
import { domainVersionOf, type Ledger, ledgerAfter, openLedger, scriptedRound } from './record/ledger.ts';
import { carryOnUnattended, withdraw } from './reducers/incident/escalations.ts';
import { stateAfter } from './reducers/incident/rebuild.ts';
import { endRound, escalate, INTERRUPTED, voidRound } from './reducers/incident/rounds.ts';
import { type IncidentSetup, type ReducerState, startIncident } from './reducers/incident/state.ts';
import { Transition } from './reducers/incident/transition.ts';
import type { Spend } from './reducers/turn.ts';
import type { Request } from './request.ts';
import type { Scenario } from './scenario.ts';

export interface ResumeTerms {
  setup: IncidentSetup;
  /** One that this incident has never had. The store must refuse the batches of every other from now on. */
  epoch: string;
  /** Of the simulator that will go on with the incident. */
  domainVersion: string;
  /** What each round used, by its number. It is not in the record, and without it the budgets start afresh. */
  spend?: ReadonlyMap<number, Spend>;
}

/**
 * The state from which a new workflow goes on with an incident. It needs no simulator.
 *
 * `record` may end at any entry except a decision whose effect is still to come, since only the simulator can say what
 * that is. A store always writes the two together. `requests` are those that wait for a result, in order of arrival.
 * What must be written first, such as the end of an unfinished round, is in the state's outbox.
 */
export function resume(
  record: readonly Entry[],
  requests: ReadonlyMap<string, Request>,
  terms: ResumeTerms,
): ReducerState {
  const [first, ...rest] = record;
  if (first?.type !== 'incident.opened') throw new Error('A record starts with incident.opened.');
  const { setup, epoch, domainVersion, spend = new Map() } = terms;
  const ledger = rest.reduce(ledgerAfter, openLedger(first.data));
  const start: ReducerState = { ...startIncident(setup), writer: { epoch, after: null } };
  const t = new Transition(rest.reduce((state, entry) => stateAfter(state, entry, spend), start));

  const interrupted = finishRound(t, record);
  finishWithdrawals(t, ledger);
  const was = domainVersionOf(ledger, first.data);
  if (was !== domainVersion && t.state.phase !== 'closed') changeSimulator(t, was, domainVersion);

  const answered = new Set([...record.map(requestAnsweredBy), ...(first.data.fork?.offScript ?? [])]);
  const waiting = [...requests].filter(([id]) => !answered.has(id));
  const inbox = [
    ...t.state.inbox,
    ...overdueScript(t.state.phase === 'closed' ? null : first.data, scriptedRound(ledger) - Number(interrupted)),
    ...waiting.flatMap(([id, { kind }]) => (kind === 'evidence' || kind === 'control' ? id : [])),
  ];
  return {
    ...t.state,
    inbox: [...new Set(inbox)].filter((id) => !answered.has(id)),
    decisions: waiting.flatMap(([, request]) => (request.kind === 'decision' ? request.decision : [])),
  };
}

/** Ends the open round, if there is one, in the way that its last entry calls for. Says whether it was interrupted. */
function finishRound(t: Transition, record: readonly Entry[]): boolean {
  const [previous, last] = [record.at(-2), record.at(-1)];
  if (!t.state.round || !last) return false;
  if (last.type === 'plan.committed') endRound(t, { outcome: 'committed' });
  if (last.type === 'plan.rejected')
    escalate(t, { cause: 'plan-rejected', detail: 'The gate rejected the agreed plan.' });
  if (!t.state.round) return false;

  if (last.type === 'message') t.record('exchange.ended', { exchange: last.data.envelope.exchange });
  if (last.type === 'message.dropped' || last.type === 'turn.failed')
    t.record('exchange.ended', { exchange: last.data.exchange });
  const cause = last.type === 'acceptances.voided' ? previous : last;
  const wasEnding = cause?.type === 'state.bumped' || cause?.type === 'incident.closing';
  const why = wasEnding ? { reason: 'The incident moved on.' } : INTERRUPTED;
  if (last.type === 'acceptances.voided') endRound(t, { outcome: 'voided', ...why });
  else voidRound(t, last.type === 'state.bumped' ? last.data.evidence.id : null, why);
  t.state.want = 'round';
  return !wasEnding;
}

/** A bump, a close, and an escalation that nobody attends are each followed by withdrawals. */
function finishWithdrawals(t: Transition, { escalations }: Ledger): void {
  const { phase, stateVersion } = t.state;
  if (phase !== 'open') withdraw(t, 'The incident is over.', () => true);
  withdraw(t, 'The state version has moved.', (open) => open.subject === null && open.stateVersion < stateVersion);
  const open = escalations.find((raised) => raised.subject === null && raised.stateVersion === stateVersion);
  if (open && phase === 'open') carryOnUnattended(t, { cause: open.cause, ...(open.fatal && { fatal: true }) });
}

/** Every figure that agents or people have been shown came from the old simulator, so nothing that rests on one stands. */
function changeSimulator(t: Transition, from: string, to: string): void {
  const { state } = t;
  state.stateVersion += 1;
  const evidence = { id: `system:simulator:${state.stateVersion}`, kind: 'simulator-changed', from, to };
  const summary = `The simulator changed from version ${from} to version ${to}.`;
  t.record('state.bumped', { evidence, source: 'system', summary, domainVersion: to });
  withdraw(t, summary, () => true);
  state.failure = null;
  state.want = 'round';
  state.causedBy = [...state.causedBy, evidence.id];
}

/** Scripted evidence for a round arrives when that round ends, at the latest. */
function overdueScript(opening: DataOf<'incident.opened'> | null, roundsEnded: number): string[] {
  return ((opening?.scenario as Scenario | undefined)?.script ?? [])
    .flatMap(({ after, evidence }) => (after && after.round <= roundsEnded ? { ...after, id: evidence.id } : []))
    .sort((a, b) => a.round - b.round || a.exchange - b.exchange)
    .map(({ id }) => id);
}
