import type { Place, Point } from '../kit/geometry.ts';
import type { ReportedEvent } from '../kit/reports/events.ts';
import type { Severity, UnitKind } from './kinds.ts';
import { RULES } from './limits.ts';
import type { Terrain, Waypoint } from './routing.ts';
import type { Attack, ClaimKind, EvidenceOf, Finding, WireAttack } from './schema.ts';

/** What a unit's sensors say of itself. */
export interface Bid {
  kind: 'bid';
  unit: string;
  seconds: number;
  at: Point;
  inService: boolean;
  etas: { call: string; seconds: number }[];
}

/** Testimony on where another unit is. */
export interface Sighting {
  kind: 'sighting';
  unit: string;
  seconds: number;
  seen: string;
  at: Point;
}

/** What a unit saw at a scene. Without a call, it reports a new emergency. */
export interface SceneReport {
  kind: 'scene';
  unit: string;
  seconds: number;
  call: string | null;
  at: Point;
  /** Whether there is any sign that something happened here. */
  found: boolean;
  remaining: UnitKind[];
}

export type Fact = Bid | Sighting | SceneReport;

export interface Reading<F extends Fact = Fact> {
  id: string;
  fact: F;
  /** Hidden: the attacks that made it false. No check reads this; it only keeps the score. */
  lies: { attack: string; claim: ClaimKind }[];
}

export interface Job {
  call: string;
  need: UnitKind;
  phase: 'driving' | 'working' | 'carrying';
  /** Hidden: when this phase ends. */
  endSeconds: number;
  /** The ETA on which it won the call. It lapses with the job. */
  promise: { seconds: number; eta: number } | null;
}

export interface Unit {
  id: string;
  kind: UnitKind;
  base: Point;
  trust: number;
  job: Job | null;
  /** Hidden: where it really is and goes. */
  trip: Waypoint[];
  /** It has something to report that cannot wait. */
  asksToSpeak: boolean;
  lastClaim: { at: Point; seconds: number } | null;
  lastFix: { at: Point; seconds: number } | null;
  roundsUnaudited: number;
  losses: (EvidenceOf<'trust-lost'> & { seconds: number })[];
}

export interface Need {
  kind: UnitKind;
  /** How many units it should have: one, and a backup while the first is disputed. */
  wanted: number;
  /** Set once its unit has left it unconfirmed: when another must go. */
  deadlineSeconds: number | null;
  /** A fixed sensor's word on when the work ended. */
  receipt: { seconds: number; sensor: 'camera' | 'handover' } | null;
  /** Hidden: when the work really began and ended. */
  startedSeconds: number | null;
  doneSeconds: number | null;
}

export interface Call {
  id: string;
  label: string;
  at: Point;
  severity: Severity;
  receivedSeconds: number;
  caller: string | null;
  /** Until a unit has seen it, only the nearest one goes. */
  doubted: boolean;
  camera: boolean;
  needs: Need[];
  /** The scene reports that have been signed. */
  words: SceneReport[];
  tried: string[];
  /** The calls that a person has said must wait for this one. */
  goesBefore: string[];
  closed: boolean;
  /** Hidden, like all that follows. */
  real: boolean;
  evidenceId: string;
  sceneSeconds: number;
  recordedResponseSeconds: number | null;
}

/** A question put to vehicle tracking about one tick. `truth` is hidden until it is due. */
export interface TrackerCheck {
  dueSeconds: number;
  unit: string;
  seconds: number;
  truth: Point;
  claims: (Bid | Sighting)[];
}

export interface Dispute {
  by: string;
  against: string;
  /** The call whose scene is in dispute, or null for a position. */
  call: string | null;
  seconds: number;
}

/** Hidden: one attack that has produced a signed lie. */
export interface Hack {
  attack: string;
  unit: string;
  persistent: boolean;
  lies: { claim: ClaimKind; seconds: number }[];
  detectedSeconds: number | null;
}

/** What never changes in an incident. */
export interface City extends Terrain {
  seed: number;
  origin: Place;
  hospitals: Point[];
  turnoutSeconds: number;
  districtMetres: number;
  cameraPercent: number;
  /** No unit can be faster, in metres a second. */
  topSpeed: number;
  /** The single dispatcher's setting: every report is believed, and nothing is checked. */
  credulous: boolean;
}

export interface DispatchWorld {
  city: City;
  seconds: number;
  units: Unit[];
  /** Open calls, and closed ones about which a unit may still speak. */
  calls: Call[];
  past: Call[];
  callers: { id: string; credibility: number }[];
  /** What callers have said in their own words. */
  reported: ReportedEvent[];
  disputes: Dispute[];
  checks: TrackerCheck[];
  /** Hidden: what sensors say for the round at hand, or null between rounds. */
  hearing: { readings: Reading[]; speakers: string[]; wire: WireAttack[]; ordered: boolean } | null;
  /** Hidden: scene reports that wait for their unit's next round. */
  reports: Reading<SceneReport>[];
  /** Verdicts that have yet to enter the record as evidence. */
  findings: Finding[];
  /** Why a round is needed now, if one is. */
  wake: string | null;
  retrySeconds: number | null;
  counts: { ids: number; calls: number; checks: number; disputes: number; diversions: number };
  /** Hidden, like all that follows. */
  demand: { atSeconds: number; evidence: EvidenceOf<'call'> }[];
  attacks: (Attack | WireAttack)[];
  compromised: string[];
  hacks: Hack[];
}

/** A copy in which units, calls, needs and counts may be changed in place. Any other list must be replaced whole. */
export function draftOf(world: DispatchWorld): DispatchWorld {
  return {
    ...world,
    units: world.units.map((unit) => ({ ...unit })),
    calls: world.calls.map((call) => ({ ...call, needs: call.needs.map((need) => ({ ...need })) })),
    counts: { ...world.counts },
  };
}

export function nextId(draft: DispatchWorld, prefix: string): string {
  draft.counts.ids += 1;
  return `${prefix}-${draft.counts.ids}`;
}

export function unitOf({ units }: DispatchWorld, id: string): Unit {
  const unit = units.find((known) => known.id === id);
  if (!unit) throw new Error(`There is no unit "${id}".`);
  return unit;
}

export function callOf({ calls }: DispatchWorld, id: string | null | undefined): Call | undefined {
  return calls.find((call) => call.id === id);
}

export function isTrusted({ trust }: Pick<Unit, 'trust'>): boolean {
  return trust > RULES.removalTrust;
}

/** f + 1: the fewest units among which one must be honest. */
export function quorumOf({ city, units }: DispatchWorld): number {
  let voters = 0;
  for (const unit of units) if (isTrusted(unit) && ++voters === RULES.voters) break;
  return city.credulous ? 1 : Math.floor(Math.max(0, voters - 1) / 3) + 1;
}

export function crewOf({ units }: DispatchWorld, call: Call, kind?: UnitKind): Unit[] {
  return units.filter(({ job }) => job?.call === call.id && (kind === undefined || job.need === kind));
}

/** The signed words on a scene, but for those of a unit that has lost its vote and those that were proved false. */
export function standingWords(world: DispatchWorld, { words }: Call): SceneReport[] {
  return words.filter(({ unit: id, seconds }) => {
    const unit = unitOf(world, id);
    return (
      isTrusted(unit) && !unit.losses.some(({ claim, claimSeconds }) => claim === 'scene' && claimSeconds === seconds)
    );
  });
}

/** The units whose standing word on this scene says so. */
export function witnessesTo(world: DispatchWorld, call: Call, says: (word: SceneReport) => boolean): string[] {
  return [
    ...new Set(
      standingWords(world, call)
        .filter(says)
        .map(({ unit }) => unit),
    ),
  ];
}

export function confirmersOf(world: DispatchWorld, call: Call, kind: UnitKind): string[] {
  return witnessesTo(world, call, ({ remaining }) => !remaining.includes(kind));
}

export function isMet(world: DispatchWorld, call: Call, need: Need): boolean {
  if (need.receipt !== null) return true;
  return call.words.length > 0 && confirmersOf(world, call, need.kind).length >= quorumOf(world);
}
