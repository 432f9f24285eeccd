import type { Verdict } from '../score.ts';
import { type Estimate, proportion, Z } from './statistics.ts';

/** With fewer, the interval is too wide to tell anyone anything. */
const MIN_LABELS = 30;

/** A random sample lies this many standard errors from the rest less than once in 10,000 times. */
const Z_NOT_RANDOM = 3.9;

/** By the number of events seen, the Poisson mean that gives at least so many in 2.5% of samples. */
const FEWEST_EXPECTED = [0, 0.0253, 0.2422, 0.6187];

/** The outputs that got one verdict, those of them that have a blind label, and those whose label is a failure. */
export interface Group {
  outputs: number;
  labelled: number;
  failures: number;
}

interface Correction {
  labels: number;
  failRate: Estimate | null;
  /** Why there is no rate. */
  reason: string | null;
}

/**
 * How often the outputs really fail. The labels give the share of true failures among the outputs that the judge
 * failed, passed and left unscored, and each share counts by the size of its group (post-stratification).
 */
export function correctedRate(byVerdict: Record<Verdict, Group>): Correction {
  const groups = Object.values(byVerdict);
  const total = (field: keyof Group): number => groups.reduce((sum, group) => sum + group[field], 0);
  const [outputs, labels] = [total('outputs'), total('labelled')];
  if (labels < MIN_LABELS) {
    return { labels, failRate: null, reason: `Too few blind labels: ${labels} of the ${MIN_LABELS} needed.` };
  }
  if (groups.some((group) => isLopsided(group, outputs, labels))) {
    return { labels, failRate: null, reason: 'The labelled outputs are not a random sample of the run.' };
  }

  const guesses = { fail: 1, pass: 0, unscored: total('failures') / labels };
  const shares = (['fail', 'pass', 'unscored'] as const).map((verdict) => {
    const group = byVerdict[verdict];
    // Of a group without labels nothing is known, so its interval is the whole range.
    const share = failingShare(group) ?? { value: guesses[verdict], low: 0, high: 1 };
    return { ...share, weight: group.outputs / outputs };
  });
  const value = shares.reduce((sum, share) => sum + share.weight * share.value, 0);
  // The sizes of the groups are uncertain too, since the run is itself a sample of what its authors write.
  const between = shares.reduce((sum, share) => sum + share.weight * (share.value - value) ** 2, 0);
  const reach = (end: 'low' | 'high'): number =>
    Math.hypot(Z * Math.sqrt(between / outputs), ...shares.map((share) => share.weight * (share[end] - share.value)));
  const failRate = { value, low: Math.max(0, value - reach('low')), high: Math.min(1, value + reach('high')) };
  return { labels, failRate, reason: null };
}

/** Wilson's interval stops too short of zero after one, two or three events, so there it takes Poisson's bound. */
function failingShare({ failures, labelled }: Group): Estimate | null {
  const wilson = proportion(failures, labelled);
  const least = (events: number): number => (FEWEST_EXPECTED[events] ?? labelled) / labelled;
  return (
    wilson && {
      value: wilson.value,
      low: Math.min(wilson.low, least(failures)),
      high: Math.max(wilson.high, 1 - least(labelled - failures)),
    }
  );
}

/** Whether this verdict is far more or far less common among the labelled outputs than among the others. */
function isLopsided(group: Group, outputs: number, labels: number): boolean {
  const inside = proportion(group.labelled, labels, Z_NOT_RANDOM);
  const outside = proportion(Math.max(0, group.outputs - group.labelled), Math.max(0, outputs - labels), Z_NOT_RANDOM);
  return inside !== null && outside !== null && (inside.low > outside.high || inside.high < outside.low);
}
