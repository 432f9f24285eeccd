import type { Choice } from '../../ui/field.tsx';
import { number } from '../../ui/format.ts';

const SPEEDS = [1, 5, 15, 60, 300];

/** The usual speeds, and any other that the API has set. */
export function speedChoices(...others: number[]): Choice[] {
  const speeds = [...new Set([...SPEEDS, ...others])].sort((a, b) => a - b);
  return speeds.map((speed) => ({
    value: String(speed),
    label: speed === 1 ? 'Real time' : `${number(speed)}× real time`,
  }));
}
