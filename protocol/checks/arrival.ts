import { sameJson } from '../canonical.ts';
import type { Arrival, EvidenceArrival, Moment } from '../fork/shape.ts';
import type { DataOf } from '../record/entry.ts';
import type { Situation } from '../record/situation.ts';
import type { Request } from '../request.ts';
import { questionsOf, type Report } from './evidence.ts';
import type { ArrivalFinding, Cue, Keep } from './findings.ts';

// What a fork meets from its parent. While it takes the parent's course, each thing comes at the very moment at which it
// came there. Once it does not, each comes at its simulated time, when nothing else is left to do at that time.

export function arrivalsLeft({ setting, arrived }: Situation): Arrival[] {
  const done = new Set(arrived);
  return setting.opening.fork?.arrivals.filter(({ id }) => !done.has(id)) ?? [];
}

export function evidenceLeft(situation: Situation): EvidenceArrival[] {
  return arrivalsLeft(situation).filter((arrival) => 'evidence' in arrival);
}

export function reportOf({ evidence, by }: EvidenceArrival): Report {
  return { evidence, source: 'fork', ...(by !== undefined && { by }) };
}

function isAt(situation: Situation, { atSeconds, evidenceCount, rounds }: Moment, roundsAhead = 0): boolean {
  const started = situation.head.lastRound - situation.interruptedRounds + roundsAhead;
  return atSeconds === situation.timeSeconds && evidenceCount === situation.evidenceCount && rounds === started;
}

/** `isIdle` says that no round is wanted and no other evidence is due. */
export function findArrival(situation: Situation, isIdle: boolean, keep: Keep): ArrivalFinding {
  const left = arrivalsLeft(situation);
  const decision = left.find((arrival) => 'decision' in arrival && isAt(situation, arrival));
  if (decision && 'decision' in decision) {
    const { subject, choice, plan } = decision.decision;
    const open = situation.escalations.find((escalation) => escalation.subject === subject);
    if (!open && subject !== null) return { questions: questionsOf(situation, keep) };
    const option = open?.options.find((known) =>
      plan === undefined ? known.id === choice : sameJson(known.plan, plan),
    );
    if (open && option) {
      const { escalationId, stateVersion } = open;
      return { decision: { id: decision.id, escalationId, stateVersion, choice: option.id } };
    }
  }
  const next = left.find((arrival) => !('decision' in arrival));
  if (!next || next.atSeconds > situation.timeSeconds) return {};
  if (next.exchange === undefined && isAt(situation, next)) return { id: next.id };
  // A close must not hide an escalation that the parent never had.
  const isAsking = situation.escalations.some(({ subject }) => subject === null);
  return isIdle && !('close' in next && isAsking) ? { id: next.id } : {};
}

/** Those that came in the middle of the round that the parent held next. */
export function arrivalCues(situation: Situation): Cue[] {
  const left = evidenceLeft(situation);
  const [first] = left;
  if (!first || !isAt(situation, first, 1)) return [];
  const end = left.findIndex(({ rounds, exchange }) => rounds !== first.rounds || exchange === undefined);
  return left.slice(0, end < 0 ? undefined : end).map(({ id, exchange = 0 }) => ({ exchange, evidenceIds: [id] }));
}

/** A decision or a close is stored like anyone's request, in the name of whoever made the fork. Evidence needs none. */
export function requestFor(
  opening: DataOf<'incident.opened'>,
  found: ArrivalFinding,
): [id: string, request: Request] | null {
  const arrival = opening.fork?.arrivals.find(({ id }) => id === (found.decision?.id ?? found.id));
  const { by } = opening;
  if (!arrival || 'evidence' in arrival) return null;
  if ('close' in arrival) return [arrival.id, { kind: 'control', control: 'close', by }];
  const { decision } = found;
  return decision ? [arrival.id, { kind: 'decision', decision, reason: arrival.decision.reason, by }] : null;
}
