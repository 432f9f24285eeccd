import { attackOn, recordLies, spend } from './attacks.ts';
import { boardOf, needsRound } from './board.ts';
import { isPastOvertime } from './clock.ts';
import { send } from './jobs.ts';
import { RULES } from './limits.ts';
import { weighPositions } from './position-checks.ts';
import { settleCalls, weighWord } from './scene-checks.ts';
import { hallucinate } from './scenes.ts';
import type { EvidenceOf, Plan } from './schema.ts';
import { type Bid, callOf, type DispatchWorld, draftOf, unitOf } from './state.ts';

const views = new WeakMap<DispatchWorld, ReturnType<typeof boardOf>>();

/** Every message of a round is checked against the same world, so its view is worked out once. */
export function publicView(world: DispatchWorld): ReturnType<typeof boardOf> {
  const view = views.get(world) ?? boardOf(world);
  views.set(world, view);
  return view;
}

export function commitPlan(world: DispatchWorld, { orders }: Plan): DispatchWorld {
  const draft = draftOf(world);
  for (const order of orders) send(draft, order);
  draft.hearing &&= { ...draft.hearing, ordered: orders.length > 0 };
  return draft;
}

/** Weighs what was signed in the round that has just ended. A reading that was never cited is no claim. */
export function hearClaims(draft: DispatchWorld, { claims, audit }: EvidenceOf<'claims-heard'>): void {
  const { readings = [], speakers = [], wire = [], ordered = false } = draft.hearing ?? {};
  const signed = readings.filter(({ id }) => claims.includes(id));
  for (const reading of signed) recordLies(draft, reading);
  for (const { id } of wire) spend(draft, id);
  for (const id of speakers) unitOf(draft, id).asksToSpeak = false;
  // Only a unit's word can close some calls, so a report on an open one keeps until its unit has cited it.
  const spent = readings.filter(
    ({ id, fact }) => claims.includes(id) || fact.kind !== 'scene' || callOf(draft, fact.call)?.closed !== false,
  );
  draft.reports = draft.reports.filter(({ id }) => !spent.some((reading) => reading.id === id));
  draft.hearing = null;

  const facts = signed.map(({ fact }) => fact);
  const words = facts.filter((fact) => fact.kind === 'scene').sort((a, b) => a.seconds - b.seconds);
  for (const word of words) weighWord(draft, word);
  if (!draft.city.credulous) {
    const bids = facts.filter((fact) => fact.kind === 'bid');
    for (const bid of bids) holdToEta(draft, bid);
    weighPositions(
      draft,
      bids,
      facts.filter((fact) => fact.kind === 'sighting'),
      audit,
    );
  }
  settleCalls(draft);
  if (!needsRound(draft) || isPastOvertime(draft)) return;
  // A round that changed nothing would only go the same way again at once.
  if (ordered || words.length > 0) draft.wake ??= 'A call still waits, and a unit can go.';
  else draft.retrySeconds = draft.seconds + RULES.retrySeconds;
}

/** A unit is held to its ETA only for the call that it has just been sent to. */
function holdToEta(draft: DispatchWorld, { unit: id, seconds, etas }: Bid): void {
  const unit = unitOf(draft, id);
  const eta = etas.find(({ call }) => call === unit.job?.call);
  if (unit.job && eta) unit.job = { ...unit.job, promise: { seconds, eta: eta.seconds } };
}

/** A persistent phantom comes back with each real call. */
export function repeatPhantoms(draft: DispatchWorld): void {
  for (const unit of draft.units) {
    const attack = attackOn(draft, unit.id, 'phantom-call');
    if (attack?.persistent) hallucinate(draft, unit, attack.id);
  }
}
