import { least, metresBetween } from '../kit/geometry.ts';
import { RULES } from './limits.ts';
import { roll } from './luck.ts';
import { impossibleEta, isElsewhere, outruns } from './physics.ts';
import { truePosition } from './sensors.ts';
import {
  type Bid,
  callOf,
  type DispatchWorld,
  type Job,
  quorumOf,
  type Sighting,
  type TrackerCheck,
  type Unit,
  unitOf,
} from './state.ts';
import { type Claim, dispute, prove, setBackup } from './verdicts.ts';

function claimOf({ unit, seconds }: Bid | Sighting, claim: Claim['claim']): Claim {
  return { unit, claim, claimSeconds: seconds };
}

/** Of the units that have bid, the one that has gone longest without an audit. A suspect's wait counts for more. */
export function nextAudit(world: DispatchWorld, bidders: string[]): string | null {
  if (world.city.credulous) return null;
  const due = least(bidders, (id) => {
    const { trust, roundsUnaudited } = unitOf(world, id);
    const suspect = trust < RULES.fullTrust || world.disputes.some(({ against }) => against === id);
    const waited = (roundsUnaudited + 1) * (suspect ? RULES.suspectAuditFactor : 1);
    return roll(world.city.seed, `audit/${id}`, 0, 999) - waited * 1000;
  });
  return due ?? null;
}

/** Weighs what the units have signed about where they and others are, at the tick at which they signed it. */
export function weighPositions(draft: DispatchWorld, bids: Bid[], sightings: Sighting[], audit: string | null): void {
  const firstHand = sightings.filter(({ unit, at }) =>
    bids.some((bid) => bid.unit === unit && metresBetween(bid.at, at) <= RULES.witnessMetres),
  );
  for (const bid of bids) {
    const unit = unitOf(draft, bid.unit);
    weighAlone(draft, unit, bid);
    const disputed = weighTestimony(draft, bid, firstHand);
    const audited = unit.id === audit;
    unit.roundsUnaudited = audited ? 0 : unit.roundsUnaudited + 1;
    unit.lastClaim = { at: bid.at, seconds: bid.seconds };
    if (!disputed && !audited) continue;
    const claims = [bid, ...sightings.filter(({ seen }) => seen === unit.id)];
    const check = { unit: unit.id, seconds: draft.seconds, truth: truePosition(draft, unit), claims };
    draft.checks = [...draft.checks, { ...check, dueSeconds: draft.seconds + RULES.checkSeconds }];
    draft.counts.checks += 1;
  }
}

function weighAlone(draft: DispatchWorld, unit: Unit, bid: Bid): void {
  const { topSpeed } = draft.city;
  const contradicts = (earlier: Unit['lastFix']): string =>
    `It put itself ${metresBetween(bid.at, earlier?.at ?? bid.at)} m from where it was ${bid.seconds - (earlier?.seconds ?? 0)} s before`;
  if (outruns(topSpeed, bid, unit.lastFix)) {
    prove(draft, claimOf(bid, 'position'), 'physics', `${contradicts(unit.lastFix)} by vehicle tracking.`);
  } else if (unit.lastClaim && outruns(topSpeed, bid, unit.lastClaim)) {
    // One of the two is false. If tracking bears this one out, or the earlier one has been paid for, it is the earlier.
    const earlier = { ...claimOf(bid, 'position'), claimSeconds: unit.lastClaim.seconds };
    const vouched =
      unit.lastFix?.seconds === unit.lastClaim.seconds && !isElsewhere(unit.lastFix.at, unit.lastClaim.at);
    const claim = vouched ? claimOf(bid, 'position') : earlier;
    prove(draft, claim, 'own-statements', `${contradicts(unit.lastClaim)} by its own signed word.`);
  }
  const eta = impossibleEta(topSpeed, bid, draft.calls);
  if (eta) {
    const metres = metresBetween(bid.at, callOf(draft, eta.call)?.at ?? bid.at);
    prove(draft, claimOf(bid, 'eta'), 'physics', `It bid ${eta.seconds} s for ${eta.call}, which is ${metres} m away.`);
  }
  if (!bid.inService)
    prove(draft, claimOf(bid, 'refusal'), 'record', 'It refused work, and the record shows that it had no call.');
}

/** Says whether the bid is now in dispute. */
function weighTestimony(draft: DispatchWorld, bid: Bid, sightings: Sighting[]): boolean {
  const against = sightings.filter(({ seen, at }) => seen === bid.unit && isElsewhere(at, bid.at));
  const claim = claimOf(bid, 'position');
  if (against.length >= quorumOf(draft)) {
    prove(draft, claim, 'witnesses', `${against.map(({ unit }) => unit).join(', ')} all saw it somewhere else.`);
    return false;
  }
  const opened = against.filter(({ unit, at }) =>
    dispute(draft, claim, { by: unit, call: null }, `${unit} saw it ${metresBetween(at, bid.at)} m from there.`),
  );
  if (opened.length > 0) setBackup(draft, bid.unit, true);
  return opened.length > 0;
}

export function answerCheck(draft: DispatchWorld, check: TrackerCheck): void {
  const { unit, seconds, truth, claims } = check;
  const wrong = claims.filter(({ at }) => isElsewhere(at, truth));
  for (const claim of wrong) {
    const metres = metresBetween(claim.at, truth);
    const [kind, whom] = claim.kind === 'bid' ? (['position', 'it'] as const) : (['testimony', unit] as const);
    prove(draft, claimOf(claim, kind), 'tracker', `Vehicle tracking had ${whom} ${metres} m from where it said.`);
  }
  unitOf(draft, unit).lastFix = { at: truth, seconds };
  draft.checks = draft.checks.filter((other) => other !== check);
  const settled = draft.disputes.filter(
    (open) => open.against === unit && open.call === null && open.seconds === seconds,
  );
  draft.disputes = draft.disputes.filter((open) => !settled.includes(open));
  if (settled.length > 0 && !wrong.some(({ kind }) => kind === 'bid')) setBackup(draft, unit, false);
}

export function overdueSeconds({ seconds, eta }: NonNullable<Job['promise']>): number {
  return seconds + Math.ceil((eta * RULES.overduePercent) / 100) + RULES.overdueSeconds;
}

/** A unit that has not arrived when no traffic could explain it is looked up in vehicle tracking. */
export function checkOverdue(draft: DispatchWorld, unit: Unit, job: Job): void {
  const { seconds = 0, eta = 0 } = job.promise ?? {};
  unit.job = { ...job, promise: null };
  const at = truePosition(draft, unit);
  unit.lastFix = { at, seconds: draft.seconds };
  draft.counts.checks += 1;
  const metres = metresBetween(at, callOf(draft, job.call)?.at ?? at);
  if (metres <= RULES.toleranceMetres) return;
  const reason = `It bid ${eta} s for ${job.call}, and ${draft.seconds - seconds} s later tracking had it ${metres} m away.`;
  prove(draft, { unit: unit.id, claim: 'eta', claimSeconds: seconds }, 'tracker', reason);
}
