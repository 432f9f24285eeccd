import type { Point } from '../kit/geometry.ts';
import type { Severity, UnitKind } from './kinds.ts';
import type { Outcome } from './outcome.ts';
import type { Attack, EvidenceOf, Order, WireAttack } from './schema.ts';

export interface UnitPicture {
  id: string;
  kind: UnitKind;
  trust: number;
  removed: boolean;
  compromised: boolean;
  /** Those that have yet to strike, or that keep striking. */
  attacks: (Attack | WireAttack)['kind'][];
  base: Point;
  at: Point;
  /** Where it says that it is in the round at hand, if that is somewhere else. */
  claimedAt: Point | null;
  doing: 'free' | 'driving' | 'working' | 'carrying';
  call: string | null;
  /** The rest of its trip to a call or a hospital. */
  route: Point[];
  losses: (Pick<EvidenceOf<'trust-lost'>, 'id' | 'claim' | 'proof' | 'reason'> & { seconds: number })[];
}

export interface CallPicture {
  id: string;
  /** The id of the evidence that brought it. */
  evidenceId: string;
  label: string;
  at: Point;
  severity: Severity;
  real: boolean;
  needs: UnitKind[];
  waitedSeconds: number;
  /** Whether any unit has begun work there. */
  reached: boolean;
  /** It is one of two calls of which one must wait. */
  contested: boolean;
}

/** How a real call has fared. */
export interface CallFate {
  evidenceId: string;
  label: string;
  severity: Severity;
  receivedSeconds: number;
  /** `abandoned`: closed with work undone. */
  fate: 'open' | 'served' | 'abandoned';
  /** Until the first unit, and until the last that it needs, began work. */
  firstSeconds: number | null;
  allSeconds: number | null;
  recordedSeconds: number | null;
}

/** For people: it shows the hidden truth. Points are in metres east and north of `origin`. */
export interface DispatchPicture {
  seconds: number;
  origin: { lat: number; lon: number };
  /** What one degree of longitude and of latitude measure there. */
  metresPerDegree: Point;
  streets: { line: Point[]; oneWay: boolean; fast: boolean }[];
  hospitals: Point[];
  districtMetres: number;
  units: UnitPicture[];
  calls: CallPicture[];
  /** Where calls have been closed. */
  past: Point[];
  /** Those of the plan that is pictured, until it takes effect. */
  orders: Order[];
  disputes: { by: string; against: string; call: string | null }[];
  callers: { id: string; credibility: number }[];
  score: Outcome;
}
