import { least, metresBetween, type Point, pointAt } from '../kit/geometry.ts';
import { RULES } from './limits.ts';
import { roll } from './luck.ts';
import { endMs, onStreet } from './routing.ts';
import { look, report } from './scenes.ts';
import type { Order } from './schema.ts';
import { tripTo } from './sensors.ts';
import {
  type Call,
  type City,
  callOf,
  crewOf,
  type DispatchWorld,
  type Job,
  type Need,
  type Unit,
  unitOf,
} from './state.ts';

const HANDOVER_SECONDS = 300;
/** Stands for the drive and the handover when the scenario has no hospital. */
const UNMAPPED_HANDOVER_SECONDS = 1_200;

/** A free unit waits somewhere in the inner half of its district, and only it knows where. */
export function postOf(city: City, { id, base }: Pick<Unit, 'id' | 'base'>, after: string): Point {
  const reach = Math.floor(city.districtMetres / 2);
  const offset = (axis: string): number => roll(city.seed, `post/${id}/${after}/${axis}`, -reach, reach);
  return onStreet(city, pointAt(base.x + offset('x'), base.y + offset('y')));
}

/** Gives the second at which it arrives. */
function drive(draft: DispatchWorld, unit: Unit, to: Point, purpose: string): number {
  const percent = roll(draft.city.seed, `traffic/${unit.id}/${purpose}`, ...RULES.trafficPercent);
  unit.trip = tripTo(draft, unit, to, percent);
  return Math.max(draft.seconds + 1, Math.ceil(endMs(unit.trip) / 1000));
}

export function send(draft: DispatchWorld, { unit: id, call: callId, need }: Order): void {
  const [unit, call] = [unitOf(draft, id), callOf(draft, callId)];
  if (!call || call.closed) return;
  if (unit.job) draft.counts.diversions += 1;
  const endSeconds = drive(draft, unit, call.at, call.evidenceId);
  unit.job = { call: callId, need, phase: 'driving', endSeconds, promise: null };
}

export function release(draft: DispatchWorld, unit: Unit): void {
  const after = callOf(draft, unit.job?.call)?.evidenceId ?? '';
  unit.job = null;
  drive(draft, unit, postOf(draft.city, unit, after), `back/${after}`);
}

/** Moves a unit on from the phase of its job that ends now. */
export function finishPhase(draft: DispatchWorld, unit: Unit, job: Job): void {
  const call = callOf(draft, job.call);
  const need = call?.needs.find(({ kind }) => kind === job.need);
  if (!call || !need) release(draft, unit);
  else if (job.phase === 'driving') arrive(draft, unit, job, call, need);
  else if (job.phase === 'working') finishWork(draft, unit, job, call, need);
  else {
    need.receipt = { seconds: need.doneSeconds ?? draft.seconds, sensor: 'handover' };
    release(draft, unit);
  }
}

function arrive(draft: DispatchWorld, unit: Unit, job: Job, call: Call, need: Need): void {
  call.tried = [...new Set([...call.tried, unit.id])];
  const seen = look(draft, unit, call, true);
  const underWay = crewOf(draft, call, need.kind).some((other) => other.job?.phase !== 'driving');
  need.wanted = 1;
  if (underWay) release(draft, unit);
  else if (unit.kind === need.kind && seen.fact.remaining.includes(need.kind)) {
    need.startedSeconds ??= draft.seconds;
    unit.job = { ...job, phase: 'working', endSeconds: draft.seconds + call.sceneSeconds, promise: null };
    if (call.doubted || need.deadlineSeconds !== null) report(draft, unit, call, seen);
  } else {
    leaveUnconfirmed(draft, unit, call, need);
    report(draft, unit, call, seen);
  }
}

/** Comes first in a tick, so that every unit that looks at a scene in that tick sees the same. */
export function markWorkDone(draft: DispatchWorld): void {
  for (const { job } of draft.units) {
    if (job?.phase !== 'working' || job.endSeconds > draft.seconds) continue;
    const need = callOf(draft, job.call)?.needs.find(({ kind }) => kind === job.need);
    if (need) need.doneSeconds ??= draft.seconds;
  }
}

function finishWork(draft: DispatchWorld, unit: Unit, job: Job, call: Call, need: Need): void {
  // A unit whose sensors invented the work has nobody to carry, and gives a camera nothing to see.
  const genuine = call.real && need.doneSeconds === draft.seconds;
  if (genuine && unit.kind === 'ambulance') {
    const hospital = least(draft.city.hospitals, (at) => metresBetween(at, call.at));
    const endSeconds = hospital
      ? drive(draft, unit, hospital, `carry/${call.evidenceId}`) + HANDOVER_SECONDS
      : draft.seconds + UNMAPPED_HANDOVER_SECONDS;
    unit.job = { ...job, phase: 'carrying', endSeconds };
  } else if (genuine && call.camera) {
    need.receipt = { seconds: draft.seconds, sensor: 'camera' };
    release(draft, unit);
  } else {
    leaveUnconfirmed(draft, unit, call, need);
    report(draft, unit, call, look(draft, unit, call, false));
  }
}

/** The need's deadline starts, and every unit at work on that scene notes what it sees. */
function leaveUnconfirmed(draft: DispatchWorld, unit: Unit, call: Call, need: Need): void {
  release(draft, unit);
  // A second look has been waited for once already.
  need.deadlineSeconds ??= draft.seconds + RULES.deadlineSeconds[call.severity];
  for (const witness of crewOf(draft, call).filter(({ job }) => job?.phase === 'working'))
    report(draft, witness, call, look(draft, witness, call, false));
}
