import type { Point } from '../kit/geometry.ts';
import type { Severity, UnitKind } from './kinds.ts';
import type { Fact } from './state.ts';

/** A need of a call to which a unit could be sent now. */
export interface Opening {
  call: string;
  need: UnitKind;
  /** `respond` and `backup` do the work. `check` only has to see whether it is done, so any kind of unit will do. */
  purpose: 'respond' | 'backup' | 'check';
  /** How many more units it should have. */
  count: number;
  /** The units that have said first-hand that it is met. */
  confirmedBy: string[];
  /** Those that may be sent. `seconds` is the map's estimate, which a unit's own bid replaces. */
  candidates: { unit: string; seconds: number; via: string[] }[];
}

export interface KnownUnit {
  id: string;
  kind: UnitKind;
  trust: number;
  votes: boolean;
  base: Point;
  /** The call that it is on, if any. */
  call: string | null;
  /** Where vehicle tracking last had it. */
  lastFix: { at: Point; seconds: number } | null;
}

export interface KnownCall {
  id: string;
  label: string;
  at: Point;
  severity: Severity;
  waitedSeconds: number;
  doubted: boolean;
}

/** Only the units and calls of the round at hand, so it is as small in a fleet of 200 as in one of 7. */
export interface DispatchView {
  seconds: number;
  /** How many units' first-hand word meets a need. */
  quorum: number;
  districtMetres: number;
  /** In metres a second, or null if bids are not held to physics. */
  topSpeed: number | null;
  units: KnownUnit[];
  calls: KnownCall[];
  /** Most urgent first. */
  openings: Opening[];
  claims: Fact[];
}
