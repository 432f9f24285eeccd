import { type DataOf, type Entry, requestAnsweredBy } from '../record/entry.ts';
import type { Ledger } from '../record/ledger.ts';
import { Refusal } from '../refusal.ts';
import type { Scenario } from '../scenario.ts';
import { arrivalsIn } from './arrivals.ts';
import { type Arrival, type EvidenceArrival, FORK_ID_PREFIX, type Fork, type ForkChanges } from './shape.ts';
import { pastLength, startAfter } from './start.ts';

const CHOICE_ID = `${FORK_ID_PREFIX}choice`;
const IDS_LISTED = 20;

function isChanged({ evidence, without, choose, agents, unseated = [] }: ForkChanges): boolean {
  return evidence.length + without.length + unseated.length > 0 || choose !== undefined || agents !== undefined;
}

/** All that a fork takes from its parent's record. It needs no simulator, so `verify` can work it out again. */
export function describeFork(whole: readonly Entry[], seq: number, changes: ForkChanges): Fork {
  const [first] = whole;
  if (first?.type !== 'incident.opened') throw new Error('A record starts with incident.opened.');
  const opening = first.data;
  // Evidence that came too late for the parent is none of its course.
  const record = whole.slice(0, whole.find(({ type }) => type === 'incident.closed')?.seq);
  const length = pastLength(record, seq);
  const [past, later] = [record.slice(0, length), record.slice(length)];
  const { start, ledger } = startAfter(past);
  const { timeSeconds, escalations } = ledger;

  const choice = changes.choose && choiceOf(changes.choose, ledger, later);
  const without = new Set([...changes.without, ...(choice?.replaces ?? [])]);
  const added = changes.evidence.map(({ atSeconds, evidence }) => ({
    id: evidence.id,
    atSeconds: atSeconds ?? timeSeconds,
    evidence,
  }));
  const atOnce = added.filter(({ atSeconds }) => atSeconds <= timeSeconds);
  const counted = Number(choice?.replaces !== undefined);
  const fromParent = arrivalsIn(later, {
    opening,
    timeSeconds,
    wantsRound: start.want === 'round',
    escalations,
    without,
    added: counted + atOnce.length,
  });
  const arrivals: Arrival[] = [
    ...(choice ? [choice.arrival] : []),
    ...atOnce.map((arrival, index) => ({
      ...arrival,
      atSeconds: timeSeconds,
      evidenceCount: counted + index,
      rounds: 0,
    })),
    // A person's decision was for the world that they saw, so a fork that changes anything asks again.
    ...(isChanged(changes)
      ? closingAnew(fromParent, record, opening).filter((one) => !('decision' in one))
      : fromParent),
    ...stillToCome(opening, record).filter(({ id }) => !without.has(id)),
    ...added.filter(({ atSeconds }) => atSeconds > timeSeconds),
  ].sort((a, b) => a.atSeconds - b.atSeconds);

  const scripted = (opening.scenario as Scenario).script.map(({ evidence }) => evidence.id);
  const elsewhere = new Set([...ledger.scriptDone, ...without, ...arrivals.map(({ id }) => id)]);
  requireKnownIds(changes, { record, length, toCome: idsToCome(opening, ledger, record, later) });
  return { changes, start, offScript: scripted.filter((id) => elsewhere.has(id)), arrivals, parentSeq: whole.length };
}

/** On another course, a fork is closed at the time of its parent only if that cut something short. Otherwise it runs to its own end. */
export function closingAnew(
  arrivals: Arrival[],
  record: readonly Entry[],
  opening: DataOf<'incident.opened'>,
): Arrival[] {
  const done = new Set([...(opening.fork?.offScript ?? []), ...record.map(requestAnsweredBy)]);
  const wasEarly =
    (opening.scenario as Scenario).script.some(({ evidence }) => !done.has(evidence.id)) ||
    record.some(({ type, round }) => type === 'incident.closing' && round !== null);
  return arrivals.flatMap((arrival): Arrival[] => {
    if (!('close' in arrival)) return [arrival];
    return wasEarly ? [{ id: arrival.id, atSeconds: arrival.atSeconds, close: true }] : [];
  });
}

/** A parent that is itself a fork may not have met all of its own arrivals yet. */
export function stillToCome({ fork }: DataOf<'incident.opened'>, record: readonly Entry[]): EvidenceArrival[] {
  const answered = new Set(record.map(requestAnsweredBy));
  return (fork?.arrivals ?? []).flatMap(
    ({ evidenceCount: _count, rounds: _rounds, exchange: _exchange, ...arrival }) =>
      'evidence' in arrival && !answered.has(arrival.id) ? arrival : [],
  );
}

/** Of a question, `replaces` has the evidence of the answer that the parent got, if it got one. */
function choiceOf(
  { option, reason }: NonNullable<ForkChanges['choose']>,
  { escalations, timeSeconds, head }: Pick<Ledger, 'escalations' | 'timeSeconds' | 'head'>,
  later: readonly Entry[],
): { arrival: Arrival; replaces?: string[] } {
  const open = escalations.filter(
    ({ subject, stateVersion }) => subject !== null || stateVersion === head.stateVersion,
  );
  const escalation = open.find(({ options }) => options.some(({ id }) => id === option));
  if (!escalation) {
    const offered = open.flatMap(({ options }) => options.map(({ id }) => id));
    const problem =
      offered.length > 0
        ? `"${option}" is not an option there. Choose one of: ${offered.join(', ')}.`
        : 'No escalation is open there. Fork at the entry that raised one.';
    throw new Refusal('invalid', problem);
  }
  const { subject, escalationId } = escalation;
  const arrival = {
    id: CHOICE_ID,
    atSeconds: timeSeconds,
    evidenceCount: 0,
    rounds: 0,
    decision: { subject, choice: option, reason },
  };
  if (subject === null) return { arrival };
  const replaces = later.flatMap(({ type, data }) =>
    type === 'escalation.decided' && data.escalationId === escalationId ? `decision:${data.decisionId}` : [],
  );
  return { arrival, replaces };
}

function idsToCome(
  opening: DataOf<'incident.opened'>,
  { scriptDone }: Pick<Ledger, 'scriptDone'>,
  record: readonly Entry[],
  later: readonly Entry[],
): string[] {
  const scripted = (opening.scenario as Scenario).script.map(({ evidence }) => evidence.id);
  const reported = later.flatMap(({ data }) =>
    'evidence' in data && data.source !== 'system' ? data.evidence.id : [],
  );
  const ids = [
    ...scripted.filter((id) => !scriptDone.includes(id)),
    ...reported,
    ...stillToCome(opening, record).map(({ id }) => id),
  ];
  return [...new Set(ids)];
}

function requireKnownIds(
  { evidence, without }: ForkChanges,
  { record, length, toCome }: { record: readonly Entry[]; length: number; toCome: string[] },
): void {
  const pastEntry = (id: string): Entry | undefined =>
    record.slice(0, length).find((entry) => requestAnsweredBy(entry) === id);
  const unknown = without.find((id) => !toCome.includes(id));
  if (unknown !== undefined) {
    const arrived = pastEntry(unknown);
    const listed = `${toCome.slice(0, IDS_LISTED).join(', ') || 'none'}${toCome.length > IDS_LISTED ? `, and ${toCome.length - IDS_LISTED} more` : ''}`;
    throw new Refusal(
      'invalid',
      arrived
        ? `The evidence "${unknown}" had arrived by then, at entry ${arrived.seq}. Fork at entry ${arrived.seq - 1} or earlier.`
        : `No scripted or reported evidence "${unknown}" comes after that entry. Those that do: ${listed}.`,
    );
  }
  const ids = evidence.map((added) => added.evidence.id);
  const taken = ids.find((id, index) => ids.indexOf(id) < index || toCome.includes(id) || pastEntry(id));
  if (taken !== undefined)
    throw new Refusal('invalid', `The id "${taken}" is already used. Give the new evidence another.`);
}
