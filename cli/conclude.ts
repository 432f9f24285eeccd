import type { Option } from '../protocol/escalation.ts';
import type { Summary } from '../service/incidents/summary.ts';
import { colour, inert } from './output.ts';

/** What a person needs once a run has come to rest: the outcome, or the choice that is theirs. */
export function conclusionLines({ id, outcome, escalations, usage }: Summary): string[] {
  return [
    ...(outcome ? ['', colour.bold('Realised outcome (simulated)'), ...figureLines(outcome)] : []),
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

function figureLines(figures: object, indent = '  '): string[] {
  const width = Math.max(...Object.keys(figures).map((name) => name.length));
  return Object.entries(figures).flatMap(([name, value]) =>
    typeof value === 'object' && value !== null
      ? [`${indent}${inert(name)}`, ...figureLines(value, `${indent}  `)]
      : [`${indent}${inert(name).padEnd(width)}  ${inert(String(value))}`],
  );
}
