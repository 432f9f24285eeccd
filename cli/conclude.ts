import { amountOf, labelOf, type Measure } from '../domains/kit/measures.ts';
import { isRecord } from '../files/shape.ts';
import type { Option } from '../protocol/escalation.ts';
import type { Summary } from '../service/incidents/summary.ts';
import { colour, inert } from './output.ts';

/** What a person needs once a run has come to rest: the outcome, or the choice that is theirs. */
export function conclusionLines({ id, outcome, escalations, usage }: Summary, measures: Measure[] = []): string[] {
  return [
    ...(outcome ? ['', colour.bold('Realised outcome (simulated)'), ...figureLines(outcome, measures)] : []),
    ...escalations.flatMap((escalation) => [
      '',
      `${colour.bold('A person must decide')} ${colour.dim(`${escalation.id}, state version ${escalation.stateVersion}`)}`,
      `  ${inert(escalation.reason)}`,
      ...escalation.options.flatMap(optionLines),
      '',
      `  muster decide ${id}${escalations.length > 1 ? ` --escalation ${escalation.id}` : ''} --choose OPTION --reason TEXT`,
    ]),
    ...(usage.modelCalls > 0 ? ['', colour.dim(describeUsage(usage))] : []),
  ];
}

export function describeUsage({ modelCalls, inputTokens, outputTokens, callsWithoutUsage }: Summary['usage']): string {
  return callsWithoutUsage
    ? `${modelCalls} model calls. Their tokens are unknown, since the server reported none for ${callsWithoutUsage}.`
    : `${modelCalls} model calls, ${inputTokens} input and ${outputTokens} output tokens`;
}

function optionLines({ id, label, forecast, missed = [], objections = [] }: Option): string[] {
  const figures = forecast?.targets.map((target) => `${target.label} ${target.value}`).join(', ');
  const objectors = [...new Set(objections.map(({ agent }) => agent))];
  return [
    '',
    `  ${colour.bold(inert(id))}  ${inert(label)}`,
    ...(figures ? [colour.dim(`    forecast: ${inert(figures)}`)] : []),
    ...missed.map(({ message }) => `    ${colour.red('misses')} ${inert(message)}`),
    ...(objectors.length > 0 ? [`    ${colour.yellow('opposed by')} ${inert(objectors.join(', '))}`] : []),
  ];
}

/** Those that matter most come first. A group inside an outcome is keyed by the scenario's ids, which stay as they are. */
function figureLines(outcome: Record<string, unknown>, measures: Measure[]): string[] {
  const others = Object.keys(outcome)
    .filter((name) => !measures.some(({ id }) => id === name))
    .map((id): Measure => ({ id, label: labelOf(id) }));
  const known = [...measures.filter(({ id }) => Object.hasOwn(outcome, id)), ...others];
  return rowLines(known.map(({ id, label, unit }) => [label, outcome[id], unit]));
}

function rowLines(rows: [label: string, value: unknown, unit?: string | undefined][], indent = '  '): string[] {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.flatMap(([label, value, unit]) =>
    isRecord(value) || (Array.isArray(value) && value.some(isRecord))
      ? [`${indent}${inert(label)}`, ...rowLines(Object.entries(value), `${indent}  `)]
      : [`${indent}${inert(label).padEnd(width)}  ${inert(valueText(value, unit))}`],
  );
}

function valueText(value: unknown, unit: string | undefined): string {
  if (typeof value === 'number') return amountOf(value, unit);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return (Array.isArray(value) ? value.join(', ') : String(value ?? '')) || 'none';
}
