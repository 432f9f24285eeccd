import { type Entry, isKernelEntry, isSimulatorChange } from '../record/entry.ts';
import { type Ledger, ledgerAfter, openLedger, planInForce, scriptedRound } from '../record/ledger.ts';
import { stateAfter } from '../reducers/incident/rebuild.ts';
import { startIncident } from '../reducers/incident/state.ts';
import type { Scenario } from '../scenario.ts';
import { forkSetupOf } from './setup.ts';
import type { ForkStart, Happening } from './shape.ts';

/**
 * How many of the parent's entries a fork at `seq` takes as its past. An entry comes with those that must follow it, as a
 * bump does with the voiding of its round. A round that is still open is held again from its start, since its signatures are
 * the parent's. A close is not past: the fork meets it again.
 */
export function pastLength(record: readonly Entry[], seq: number): number {
  const closing = record.find(({ type }) => type === 'incident.closing' || type === 'incident.closed');
  let length = Math.min(seq, (closing?.seq ?? Infinity) - 1);
  while (length < record.length && isUnfinished(record[length - 1], record[length])) length += 1;
  let start: number | null = null;
  for (const entry of record.slice(0, length)) {
    if (entry.type === 'round.started') start ??= entry.seq;
    const isOver = entry.type === 'round.ended' && !entry.data.interrupted && entry.data.outcome !== 'escalated';
    const raises = entry.type === 'escalation.raised' && entry.data.subject === null;
    if (isOver || raises || (entry.type === 'state.bumped' && entry.round === null)) start = null;
  }
  return start === null ? length : start - 1;
}

function isUnfinished(entry: Entry | undefined, next: Entry | undefined): boolean {
  if (!entry || !next) return false;
  if (entry.type === 'escalation.decided') return true;
  if (entry.type === 'round.ended') return entry.data.outcome === 'escalated' && isKernelEntry(next);
  // The rest of the news that came with it.
  if ('evidence' in entry.data && 'evidence' in next.data && next.data.source === 'system')
    return !isSimulatorChange(next);
  const endsRound = ['state.bumped', 'acceptances.voided', 'plan.committed', 'plan.rejected'].includes(entry.type);
  return endsRound && entry.round !== null;
}

/** Most of a record is talk, of which only what it disclosed outlasts its round. */
function outlastsItsRound({ type, data }: Entry): boolean {
  return type === 'message' ? data.disclosed.length > 0 : type !== 'exchange.ended';
}

/** `past` starts with the parent's opening, and ends with no round open. */
export function startAfter(past: readonly Entry[]): { start: ForkStart; ledger: Omit<Ledger, 'discussion'> } {
  const [first, ...rest] = past.filter(outlastsItsRound);
  if (first?.type !== 'incident.opened') throw new Error('A record starts with incident.opened.');
  const opening = first.data;
  const ledger = rest.reduce(ledgerAfter, openLedger(opening));
  const setup = { incidentId: '', bounds: (opening.scenario as Scenario).limits, keepOpen: false, paceMs: 0 };
  const fresh = startIncident({ ...setup, fork: forkSetupOf(opening) });
  const state = rest.reduce((before, entry) => stateAfter(before, entry, new Map()), fresh);

  const open = ledger.escalations.find(
    ({ subject, stateVersion }) => subject === null && stateVersion === ledger.head.stateVersion,
  );
  const escalation = open
    ? {
        cause: open.cause,
        reason: open.reason,
        options: open.options.flatMap(({ id, plan }) => (plan === undefined ? [] : { id, plan })),
      }
    : state.failure && opening.fork?.start.escalation;
  const inForce = planInForce(ledger);
  const start: ForkStart = {
    past: [...(opening.fork?.start.past ?? []), ...happeningsIn(rest)],
    timeSeconds: ledger.timeSeconds,
    disclosed: ledger.disclosed,
    rounds: scriptedRound(ledger),
    voidedInARow: state.voidedInARow,
    spentRounds: state.spent.rounds,
    want: escalation ? 'nothing' : state.want === 'round' ? 'round' : 'time',
    settled: ledger.head.settled,
    ...(inForce && { plan: { plan: inForce.plan, forecast: inForce.forecast, summary: inForce.summary } }),
    ...(escalation && { escalation }),
  };
  return { start, ledger };
}

function happeningsIn(entries: readonly Entry[]): Happening[] {
  let disclosed: string[] = [];
  return entries.flatMap((entry): Happening[] => {
    switch (entry.type) {
      case 'state.bumped':
      case 'evidence.noted':
        return isSimulatorChange(entry) ? [] : [{ evidence: (entry as Entry<'evidence.noted'>).data.evidence }];
      case 'plan.committed':
        return [{ plan: entry.data.plan }];
      case 'time.advanced':
        return [{ toSeconds: entry.data.toSeconds }];
      case 'round.started':
        disclosed = [];
        return [];
      case 'message':
        disclosed.push(...entry.data.disclosed.map(({ id }) => id));
        return [];
      case 'round.ended':
        return disclosed.length > 0 && !entry.data.interrupted ? [{ disclosed }] : [];
      default:
        return [];
    }
  });
}
