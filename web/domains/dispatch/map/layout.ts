import type { CallPicture, DispatchPicture, UnitPicture } from '../../../../api/types.ts';
import { distance, halfway, type Lens, type Point } from './geometry.ts';

export interface CallSpot {
  call: CallPicture;
  at: Point;
  /** Its text, and the middle of that from the mark. Null if there is no room. */
  caption: (Point & { text: string }) | null;
}

export interface UnitSpot {
  unit: UnitPicture;
  /** Where it is, and where its mark is drawn so as to cover no other. */
  truly: Point;
  at: Point;
  size: 'full' | 'small' | 'dot';
}

/** An arc from a witness to the unit that it contradicts, with a sign at its top. */
export interface DisputeSpot {
  by: string;
  against: string;
  arc: [from: Point, pull: Point, to: Point];
  top: Point;
}

export const RADIUS = { full: 15, small: 10, dot: 3.5, call: 11, sign: 9 };
/** How far an arc bows to either side, in order of preference. */
const BOWS = [36, -36, 56, -56, 76, -76];
/** With more units than this in view, the idle shrink to dots and the busy lose their names. */
const ROOMY_UNITS = 24;
const ROOMY_CALLS = 6;
const CAPTION = { letters: 26, letterPixels: 6.2, radius: 7 };
/** Room for a unit's name, below its mark. */
const NAME = { below: 23, radius: 8 };

type Disc = Point & { radius: number };

/** Offsets in widening rings, nearest first. */
const NUDGES: Point[] = [{ x: 0, y: 0 }].concat(
  [10, 20, 29, 40, 54, 70].flatMap((reach) =>
    [0, 4, 7, 5, 1, 3, 6, 2].map((eighth) => ({
      x: reach * Math.cos((eighth * Math.PI) / 4),
      y: reach * Math.sin((eighth * Math.PI) / 4),
    })),
  ),
);

/** Calls keep their places. Units, disputes and then captions take the nearest room that is left. */
export function layOut(
  { units, calls, hospitals, disputes }: DispatchPicture,
  lens: Lens,
  picked: string | null,
): { calls: CallSpot[]; units: UnitSpot[]; disputes: DisputeSpot[] } {
  const inView = ({ x, y }: Point): boolean => x >= 0 && y >= 0 && x <= lens.width && y <= lens.height;
  const claims = units.flatMap(({ claimedAt }) => (claimedAt ? [lens.toScreen(claimedAt)] : []));
  const taken: Disc[] = [
    ...calls.map(({ at }) => ({ ...lens.toScreen(at), radius: RADIUS.call })),
    ...hospitals.map((at) => ({ ...lens.toScreen(at), radius: RADIUS.sign })),
    ...claims.flatMap(({ x, y }) => [
      { x, y, radius: RADIUS.sign },
      ...[-18, 0, 18].map((along) => ({ x: x + along, y: y + 18, radius: NAME.radius })),
    ]),
  ];
  const claim = <Choice>(choices: Choice[], discsOf: (choice: Choice) => Disc[]): Choice | undefined => {
    const isFree = (disc: Disc): boolean => taken.every((other) => distance(disc, other) >= disc.radius + other.radius);
    const free = choices.find((choice) => discsOf(choice).every(isFree));
    if (free) taken.push(...discsOf(free));
    return free;
  };

  const roomy = units.filter(({ at }) => inView(lens.toScreen(at))).length <= ROOMY_UNITS;
  const unitSpots = units.map((unit): UnitSpot => {
    const truly = lens.toScreen(unit.at);
    const disputed = disputes.some(({ by, against }) => [by, against].includes(unit.id));
    const notable = unit.id === picked || disputed || unit.compromised || unit.losses.length > 0;
    const size = roomy || notable ? 'full' : unit.doing === 'free' ? 'dot' : 'small';
    if (size === 'dot' || !inView(truly)) return { unit, truly, size, at: truly };
    const choices = NUDGES.map(({ x, y }) => ({ x: truly.x + x, y: truly.y + y })).filter(inView);
    const at = claim(choices, ({ x, y }) => [
      { x, y, radius: RADIUS[size] },
      ...(size === 'full' ? [{ x, y: y + NAME.below, radius: NAME.radius }] : []),
    ]);
    return { unit, truly, size, at: at ?? truly };
  });

  const disputeSpots = disputes.flatMap(({ by, against }) => {
    const [from, to] = [by, against].map((id) => unitSpots.find(({ unit }) => unit.id === id)?.at);
    if (!from || !to) return [];
    const choices = BOWS.map((bow): DisputeSpot => {
      return { by, against, arc: [from, beside(from, to, 2 * bow), to], top: beside(from, to, bow) };
    });
    return claim(choices, ({ top }) => [{ ...top, radius: RADIUS.sign }]) ?? choices.slice(0, 1);
  });

  const wordy = calls.filter(({ at }) => inView(lens.toScreen(at))).length <= ROOMY_CALLS;
  const callSpots = calls.map((call): CallSpot => {
    const at = lens.toScreen(call.at);
    const whole = wordy ? `${call.id} ${call.label}` : call.id;
    const text = whole.length > CAPTION.letters ? `${whole.slice(0, CAPTION.letters - 1)}…` : whole;
    const half = (text.length * CAPTION.letterPixels) / 2;
    const discsOf = ({ x, y }: Point): Disc[] =>
      [...text].map((_, index) => ({
        x: at.x + x - half + (index + 0.5) * CAPTION.letterPixels,
        y: at.y + y,
        radius: CAPTION.radius,
      }));
    const choices = [-23, 23, 0, -40, 42]
      .flatMap((y) => (y === 0 ? [half + 17, -half - 17] : [0, half - 10, 10 - half]).map((x) => ({ x, y, text })))
      .filter((choice) => discsOf(choice).every(inView));
    return { call, at, caption: claim(choices, discsOf) ?? null };
  });
  return { calls: callSpots, disputes: disputeSpots, units: unitSpots.sort((a, b) => RADIUS[a.size] - RADIUS[b.size]) };
}

/** This far to the side of the middle of a line, upwards if positive. */
function beside(from: Point, to: Point, pixels: number): Point {
  const { x, y } = halfway(from, to);
  const share = ((to.x >= from.x ? 1 : -1) * pixels) / (distance(from, to) || 1);
  return { x: x + (to.y - from.y) * share, y: y - (to.x - from.x) * share };
}
