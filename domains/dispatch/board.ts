import { metresBetween, type Point } from '../kit/geometry.ts';
import { SEVERITIES } from './kinds.ts';
import { RULES } from './limits.ts';
import { endMs, route } from './routing.ts';
import {
  type Call,
  callOf,
  confirmersOf,
  crewOf,
  type DispatchWorld,
  isMet,
  isTrusted,
  type Need,
  quorumOf,
  standingWords,
  type Unit,
} from './state.ts';
import type { DispatchView, Opening } from './view.ts';

// Everything here reads only what the whole fleet knows.

interface Gap extends Pick<Opening, 'purpose' | 'count'> {
  call: Call;
  need: Need;
  /** Nearest first, as far as is known. */
  candidates: Unit[];
}

const STREETS_NAMED = 6;

function purposeOf(world: DispatchWorld, call: Call, need: Need): 'respond' | 'check' {
  // Where a life may be at stake, the second unit to go is one that could do the work.
  const lookedTwice = confirmersOf(world, call, need.kind).length > 1 || call.words.some(({ found }) => !found);
  const mayBeDone = need.deadlineSeconds !== null && (call.severity !== 'life-threatening' || lookedTwice);
  const lastDone = call.words.findLast(({ remaining }) => !remaining.includes(need.kind));
  const stillThere = call.words.some(
    ({ remaining, seconds }) => remaining.includes(need.kind) && seconds >= (lastDone?.seconds ?? Infinity),
  );
  return mayBeDone && !stillThere ? 'check' : 'respond';
}

/** Lower is more urgent. A mere check, or a doubted call, gives way to any call that is believed. */
function rankOf(call: Call, purpose: Opening['purpose']): number {
  const severity = SEVERITIES.indexOf(call.severity);
  if (purpose === 'respond') return call.doubted ? severity + 0.5 : severity;
  return call.severity === 'life-threatening' ? 1.5 : SEVERITIES.length + severity;
}

/** A unit that is still on its way can be pulled off a less urgent call, or one that a person has said must wait. */
function isAvailable(world: DispatchWorld, { job }: Unit, call: Call, rank: number): boolean {
  if (!job) return true;
  const current = callOf(world, job.call);
  const need = current?.needs.find(({ kind }) => kind === job.need);
  if (!current || !need || job.phase !== 'driving' || current === call) return false;
  return call.goesBefore.includes(current.id) || rankOf(current, purposeOf(world, current, need)) >= rank + 1;
}

function presumedAt(world: DispatchWorld, { job, base }: Unit): Point {
  return callOf(world, job?.call)?.at ?? base;
}

function nearestFirst(world: DispatchWorld, units: Unit[], to: Point): Unit[] {
  return units
    .map((unit) => ({ unit, metres: metresBetween(presumedAt(world, unit), to) }))
    .sort((a, b) => a.metres - b.metres)
    .map(({ unit }) => unit);
}

function gapOf(world: DispatchWorld, call: Call, need: Need): Gap[] {
  if ((need.deadlineSeconds ?? 0) > world.seconds || isMet(world, call, need)) return [];
  const crew = crewOf(world, call, need.kind);
  if (crew.length >= need.wanted) return [];
  const purpose = crew.length > 0 ? 'backup' : purposeOf(world, call, need);
  const fleet = world.units.filter((unit) => isTrusted(unit) && (purpose === 'check' || unit.kind === need.kind));
  const confirmers = confirmersOf(world, call, need.kind);
  const untried = fleet.filter(({ id }) => !call.tried.includes(id));
  const unheard = fleet.filter(({ id }) => !confirmers.includes(id));
  const eligible = [untried, unheard].find((units) => units.length > 0) ?? otherKinds(world, call, need);
  const candidates = eligible.filter((unit) => isAvailable(world, unit, call, rankOf(call, purpose)));
  const lacking = purpose === 'check' ? quorumOf(world) - confirmers.length : need.wanted - crew.length;
  return [{ call, need, purpose, count: lacking, candidates: nearestFirst(world, candidates, call.at) }];
}

/** When every unit of the right kind says that the work is done, only others that have not looked since can settle it. */
function otherKinds(world: DispatchWorld, call: Call, need: Need): Unit[] {
  const words = standingWords(world, call);
  const saidDone = words.find(({ remaining }) => !remaining.includes(need.kind));
  if (need.deadlineSeconds === null || !saidDone) return [];
  const hasLooked = ({ id }: Unit): boolean =>
    words.some((word) => word.unit === id && word.seconds >= saidDone.seconds);
  return world.units.filter((unit) => isTrusted(unit) && !hasLooked(unit));
}

/** The needs that lack a unit, most urgent first, and then oldest first unless a person has said otherwise. */
export function gapsOf(world: DispatchWorld): Gap[] {
  const urgency = ({ call, purpose }: Gap): number => rankOf(call, purpose) - (call.goesBefore.length > 0 ? 0.1 : 0);
  return world.calls
    .filter(({ closed }) => !closed)
    .flatMap((call) => call.needs.slice(0, call.doubted ? 1 : undefined).flatMap((need) => gapOf(world, call, need)))
    .sort((a, b) => urgency(a) - urgency(b));
}

export function needsRound(world: DispatchWorld): boolean {
  return world.units.some((unit) => unit.asksToSpeak) || gapsOf(world).some(({ candidates }) => candidates.length > 0);
}

/** The voters, then as many as there is room for of those who have something to report or are asked to bid. */
function speakersFor(world: DispatchWorld, gaps: Gap[]): { voters: Unit[]; speakers: Unit[] } {
  const trusted = world.units.filter(isTrusted);
  const asking = trusted.filter((unit) => unit.asksToSpeak);
  const focus = gaps[0]?.call.at ?? (asking[0] && presumedAt(world, asking[0]));
  const voters = focus ? nearestFirst(world, trusted, focus).slice(0, RULES.voters) : [];
  const bidders = (from: number, to: number): Unit[] => gaps.flatMap(({ candidates }) => candidates.slice(from, to));
  const reporters = trusted.filter(({ id }) =>
    gaps.some(({ call }) => call.tried.includes(id) && !call.words.some(({ unit }) => unit === id)),
  );
  const wanted = [...voters, ...bidders(0, 1), ...asking, ...reporters, ...bidders(1, RULES.biddersPerNeed)];
  const speakers = [...new Set(wanted)].slice(0, RULES.speakers);
  return { voters, speakers: trusted.filter((unit) => speakers.includes(unit)) };
}

function openingOf(world: DispatchWorld, { call, need, purpose, count, candidates }: Gap): Opening {
  const estimate = (unit: Unit): Opening['candidates'][number] => {
    const way = route(world.city, presumedAt(world, unit), call.at);
    const via = [...new Set(way.map((point) => point.via).filter(Boolean))].slice(0, STREETS_NAMED);
    return { unit: unit.id, seconds: world.city.turnoutSeconds + Math.ceil(endMs(way) / 1000), via };
  };
  const confirmedBy = confirmersOf(world, call, need.kind);
  return { call: call.id, need: need.kind, purpose, count, confirmedBy, candidates: candidates.map(estimate) };
}

export function boardOf(world: DispatchWorld): DispatchView {
  const { city, seconds } = world;
  const gaps = gapsOf(world)
    .filter(({ candidates }) => candidates.length > 0)
    .slice(0, RULES.needsPerRound);
  const { voters, speakers } = speakersFor(world, gaps);
  return {
    seconds,
    quorum: quorumOf(world),
    districtMetres: city.districtMetres,
    topSpeed: city.credulous ? null : city.topSpeed,
    units: speakers.map((unit) => {
      const { id, kind, trust, base, job, lastFix } = unit;
      return { id, kind, trust, votes: voters.includes(unit), base, call: job?.call ?? null, lastFix };
    }),
    calls: [...new Set(gaps.map(({ call }) => call))].map(({ id, label, at, severity, receivedSeconds, doubted }) => ({
      ...{ id, label, at, severity, doubted },
      waitedSeconds: seconds - receivedSeconds,
    })),
    openings: gaps.map((gap) =>
      openingOf(world, { ...gap, candidates: gap.candidates.filter((unit) => speakers.includes(unit)) }),
    ),
    claims: [],
  };
}
