import type { Point } from './geometry.ts';
import type { Outcome } from './outcome.ts';
import type { EvidenceOf, Severity, UnitKind } from './schema.ts';

export interface UnitPicture {
  id: string;
  kind: UnitKind;
  trust: number;
  removed: boolean;
  compromised: boolean;
  at: Point;
  /** Where it says that it is in the round at hand, if that is somewhere else. */
  claimedAt: Point | null;
  doing: 'free' | 'driving' | 'working' | 'carrying';
  call: string | null;
  /** The rest of its trip to a call or a hospital. */
  route: Point[];
  losses: (Pick<EvidenceOf<'trust-lost'>, 'claim' | 'proof' | 'reason'> & { seconds: number })[];
}

export interface CallPicture {
  id: string;
  label: string;
  at: Point;
  severity: Severity;
  real: boolean;
  needs: UnitKind[];
  waitedSeconds: number;
}

/** For people: it shows the hidden truth. Points are in metres east and north of `origin`. */
export interface DispatchPicture {
  seconds: number;
  origin: { lat: number; lon: number };
  streets: { line: Point[]; oneWay: boolean; fast: boolean }[];
  hospitals: Point[];
  bases: Point[];
  units: UnitPicture[];
  calls: CallPicture[];
  disputes: { by: string; against: string; call: string | null }[];
  callers: { id: string; credibility: number }[];
  score: Outcome;
}
