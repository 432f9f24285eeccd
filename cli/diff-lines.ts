import { amountOf } from '../domains/kit/measures.ts';
import type { CourseStep, Diff } from '../features/review/diff/shapes.ts';
import { clockTime } from '../service/viewing/clock-time.ts';
import { colour, inert } from './output.ts';

const signed = (value: number): string => `${value > 0 ? '+' : ''}${amountOf(value, undefined)}`;
const titled = ({ label, unit }: { label: string; unit?: string | undefined }): string =>
  inert(unit ? `${label} (${unit})` : label);

export function diffLines({ a, b, partsAfter, firstDifference, figures, repeats }: Diff): string[] {
  const step = (id: string, one: CourseStep | null): string =>
    `  ${id}: ${one ? inert(`at ${clockTime(one.atSeconds)}, entry ${one.seq} of ${one.incidentId}. ${one.text}`) : 'nothing more.'}`;
  const shown = (value: number | null): string => (value === null ? 'not known' : amountOf(value, undefined));
  const rows = figures.map((row) => [
    titled(row),
    shown(row.a),
    shown(row.b),
    row.a === null || row.b === null ? '' : signed(row.b - row.a),
  ]);
  return [
    ...[a, b].map(({ id, name, status, forkedFrom, changes }) => {
      const fork = forkedFrom
        ? ` A fork of ${forkedFrom.incidentId}. ${changes.join(' ') || 'Nothing was changed.'}`
        : '';
      return `${colour.bold(id)}  ${inert(`${name} (${status}).${fork}`)}`;
    }),
    '',
    partsAfter
      ? `They part after entry ${partsAfter.seq} of ${partsAfter.incidentId}.`
      : 'Neither comes from the other, nor from a common parent.',
    ...(firstDifference
      ? ['They first differ here:', step(a.id, firstDifference.a), step(b.id, firstDifference.b)]
      : ['They have the same evidence and the same plans.']),
    '',
    ...(rows.length > 0
      ? aligned([['Simulated outcome', a.id, b.id, 'Difference'], ...rows])
      : ['Neither has closed, so there is no outcome yet.']),
    '',
    ...(repeats
      ? repeatLines(repeats, [a.id, b.id])
      : [colour.dim('One seed is luck. Add --seeds 20 to repeat both.')]),
  ];
}

function repeatLines({ seeds, standIns, figures }: NonNullable<Diff['repeats']>, ids: string[]): string[] {
  const rows = figures.map(({ a, b, difference: { value, low, high }, ...figure }) => [
    ...[titled(figure), amountOf(a, undefined), amountOf(b, undefined), signed(value)],
    low === null || high === null ? 'unbounded' : `${signed(low)} to ${signed(high)}`,
  ]);
  return [
    ...aligned([[`Mean of ${seeds} paired seeds`, ...ids, 'Difference', '95% interval'], ...rows]),
    colour.dim(
      'Each was run again from the start with rule agents. An interval that holds 0 shows no difference beyond luck.',
    ),
    ...(standIns > 0
      ? [
          colour.yellow(
            `In ${standIns} of the ${2 * seeds} runs a person's decision did not fit, so nothing new was ordered, or a question's first option was taken.`,
          ),
        ]
      : []),
  ];
}

function aligned(rows: string[][]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  return rows
    .map((cells) =>
      cells.map((cell, column) => (column === 0 ? cell.padEnd(widthOf(0)) : cell.padStart(widthOf(column)))).join('  '),
    )
    .map((line, index) => (index === 0 ? colour.bold(line) : line));
}
