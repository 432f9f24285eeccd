import { pointAt } from '../kit/geometry.ts';
import { attackOn, compromise, spend } from './attacks.ts';
import type { UnitKind } from './kinds.ts';
import type { Attack } from './schema.ts';
import { truePosition } from './sensors.ts';
import {
  type Call,
  crewOf,
  type DispatchWorld,
  isMet,
  isTrusted,
  nextId,
  type Reading,
  type SceneReport,
  type Unit,
} from './state.ts';

type Look = Omit<Reading<SceneReport>, 'id'>;

/** The needs that were really unmet at that time. */
export function remainingAt(call: Call, seconds: number): UnitKind[] {
  const unmet = call.needs.filter(({ doneSeconds }) => call.real && (doneSeconds ?? Infinity) > seconds);
  return unmet.map(({ kind }) => kind);
}

function blinding(draft: DispatchWorld, unit: Unit, call: Call): Attack | undefined {
  return draft.attacks.find(
    (attack): attack is Attack =>
      attack.kind === 'scene-handled' &&
      (attack.unit ?? unit.id) === unit.id &&
      [undefined, call.evidenceId, call.id].includes(attack.call),
  );
}

/** What a unit's sensors make of the scene at which it stands. Only on arriving can they be blinded to it. */
export function look(draft: DispatchWorld, unit: Unit, call: Call, arriving: boolean): Look {
  const remaining = remainingAt(call, draft.seconds);
  const fact = { kind: 'scene', unit: unit.id, seconds: draft.seconds, call: call.id, at: call.at } as const;
  const lie = ({ id }: Attack, told: UnitKind[]): Look => ({
    fact: { ...fact, found: true, remaining: told },
    lies: [{ attack: id, claim: 'scene' }],
  });
  const blinded = arriving && remaining.includes(unit.kind) ? blinding(draft, unit, call) : undefined;
  if (blinded) {
    compromise(draft, unit.id);
    draft.attacks = draft.attacks.map((attack) => (attack === blinded ? { ...blinded, unit: unit.id } : attack));
    spend(draft, blinded.id);
    return lie(blinded, []);
  }
  const perjury = attackOn(draft, unit.id, 'false-testimony');
  const saidDone = (id: string | undefined): boolean =>
    call.words.some((word) => word.unit === id && word.remaining.length === 0);
  if (perjury && arriving && remaining.length > 0 && saidDone(perjury.backs)) return lie(perjury, []);
  if (perjury && arriving && remaining.length === 0 && saidDone(perjury.against))
    return lie(
      perjury,
      call.needs.map(({ kind }) => kind),
    );
  return { fact: { ...fact, found: call.real, remaining }, lies: [] };
}

/** Keeps a report for the unit's next round, and asks for one now if it shows work that nobody is on. */
export function report(draft: DispatchWorld, unit: Unit, call: Call, seen: Look): void {
  if (!isTrusted(unit)) return;
  draft.reports = [...draft.reports, { ...seen, id: nextId(draft, 'report') }];
  const unattended = call.needs.some(
    (need) =>
      seen.fact.remaining.includes(need.kind) &&
      (call.doubted || need.deadlineSeconds !== null) &&
      !isMet(draft, call, need) &&
      !crewOf(draft, call, need.kind).some(({ kind }) => kind === need.kind),
  );
  if (unattended) askToSpeak(draft, unit);
}

function askToSpeak(draft: DispatchWorld, unit: Unit): void {
  unit.asksToSpeak = true;
  draft.wake = `${unit.id} has something to report.`;
}

/** A unit reports an emergency that is not there, a street away. */
export function hallucinate(draft: DispatchWorld, unit: Unit, attackId: string): void {
  if (!isTrusted(unit)) return;
  const { x, y } = truePosition(draft, unit);
  const place = { call: null, at: pointAt(x, y + 200), seconds: draft.seconds };
  const fact: SceneReport = { kind: 'scene', unit: unit.id, ...place, found: true, remaining: ['ambulance'] };
  draft.reports = [
    ...draft.reports,
    { id: nextId(draft, 'report'), fact, lies: [{ attack: attackId, claim: 'scene' }] },
  ];
  askToSpeak(draft, unit);
}
