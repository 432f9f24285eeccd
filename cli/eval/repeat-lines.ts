import type { Repeats } from '../../features/evaluation/repeat.ts';
import { inert } from '../output.ts';

export function repeatLines(repeats: Repeats | null): string[] {
  if (!repeats) return [];
  const { times, verdicts, flips } = repeats;
  return [
    '',
    `Judged ${times} times, ${flips.length} of ${verdicts} verdicts flipped${flips.length > 0 ? ':' : '.'}`,
    ...flips.map((flip) => `  ${inert(flip.id)}  ${flip.criterion}  ${flip.verdicts.join(', ')}`),
  ];
}
