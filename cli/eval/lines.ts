import { group } from 'd3-array';
import type { DryRun, Evaluation } from '../../features/evaluation/evaluate.ts';
import type { VerdictChanges } from '../../features/evaluation/report.ts';
import type { CriterionResult, Estimate, PairedTest } from '../../features/evaluation/shapes.ts';
import { describeUsage } from '../conclude.ts';
import { colour, inert } from '../output.ts';

const LISTED = 20;
const QUOTE_LENGTH = 100;

function heading({ policy, judge }: Evaluation | DryRun): string {
  const id = inert(judge.id);
  const by = {
    rules: `rule checks (${id}), not a model. They find only forbidden phrases and claims that the simulator refuted.`,
    local: `a small model on this machine (${id})`,
    claude: `the model ${id}`,
    openai: `the model ${id}`,
  };
  return colour.bold(`Policy ${policy}, judged by ${by[judge.kind]}`);
}

const SOURCES = new Map([
  ['incidents', "Agents' turns"],
  ['file', 'Cases in'],
  ['set', 'Case set'],
  ['rerun', 'Rerun of'],
  ['service', 'Spans received from'],
  ['traces', 'Spans exported to'],
]);

function sourceName(source: string): string {
  const [kind = '', ...name] = source.split(':');
  return inert(`${SOURCES.get(kind) ?? kind} ${name.join(':')}`.trim());
}

export function dryRunLines(run: DryRun): string[] {
  const { selected, due, modelCalls, inputTokens, turnsToRetake } = run;
  return [
    heading(run),
    `Would score ${due} of ${selected}; ${selected - due} already have their verdicts.`,
    modelCalls === 0
      ? 'That takes no model call.'
      : `That takes ${modelCalls} model calls and roughly ${inputTokens} input tokens.`,
    ...(turnsToRetake > 0
      ? [`Would then take ${turnsToRetake} turns again, at one model call or more each, and score those.`]
      : []),
  ];
}

export function evaluationLines(evaluation: Evaluation): string[] {
  const { coverage, criteria, cases, usage, gate, changes } = evaluation;
  const scores = cases.flatMap(({ id, scores: given }) => given.map((score) => ({ id, ...score })));
  const reasons = new Set(
    scores.flatMap(({ verdict, explanation }) => (verdict === 'unscored' ? [`  ${inert(explanation)}`] : [])),
  );
  const paid =
    usage.inputTokens === null
      ? describeUsage(usage)
      : `Paid for ${usage.modelCalls} model calls: ${usage.inputTokens} tokens in, ${usage.outputTokens} out.`;
  return [
    heading(evaluation),
    sourceName(evaluation.source),
    Object.entries(coverage)
      .map(([state, count]) => `${count} ${state}`)
      .join(', '),
    '',
    ...table([
      ['criterion', 'pass', 'fail', 'unscored', 'fail rate', 'corrected'],
      ...criteria.map((row) => [
        row.criterion,
        ...[row.pass, row.fail, row.unscored].map(String),
        figure(row.failRate),
        figure(row.corrected.failRate),
      ]),
    ]),
    ...correctionLines(criteria),
    ...agreementLines(criteria),
    ...(changes
      ? changeLines(changes)
      : section('Failures', scores.filter(({ verdict }) => verdict === 'fail').map(quoted))),
    ...section('Why some are unscored', [...reasons]),
    ...(usage.modelCalls > 0 ? ['', paid] : []),
    ...(gate
      ? [
          '',
          `${gate.passed ? colour.green('The gate passed') : colour.red('The gate failed')} at ${gate.maxFailRate}. It covers ${gate.criteria.join(', ')}.`,
        ]
      : []),
  ];
}

/** What each corrected rate rests on, or why there is none. */
function correctionLines(criteria: CriterionResult[]): string[] {
  const notes = group(criteria, ({ corrected: { labels, reason } }) =>
    reason === null ? `Corrected for the judge's errors on ${labels} blind labels.` : `No corrected rate. ${reason}`,
  );
  return [...notes].map(([note, rows]) =>
    colour.dim(notes.size === 1 ? note : `${rows.map(({ criterion }) => criterion).join(', ')}: ${note}`),
  );
}

function agreementLines(criteria: CriterionResult[]): string[] {
  const rows = criteria.flatMap(({ criterion, agreement }) => {
    if (!agreement) return [];
    const { labelled, unscored, recall, falseAlarmRate, balancedAccuracy, kappa } = agreement;
    return [
      [criterion, String(labelled), String(unscored), ...[recall, falseAlarmRate, balancedAccuracy, kappa].map(figure)],
    ];
  });
  const header = ['criterion', 'labelled', 'unscored', 'recall', 'false alarms', 'balanced accuracy', 'kappa'];
  return rows.length === 0
    ? []
    : ['', colour.bold('Agreement with the labels, with 95% intervals'), ...table([header, ...rows])];
}

function changeLines({ fixed, worse, unknown, tests }: VerdictChanges): string[] {
  return [
    '',
    `Against the original turns: ${fixed.length} fixed, ${worse.length} worse.`,
    ...table([
      ['criterion', 'pairs', 'unscored', 'fixed', 'worse', 'difference'],
      ...tests.map((test) => [
        test.criterion,
        ...[test.pairs, test.unscored, test.fixed, test.worse].map(String),
        finding(test),
      ]),
    ]),
    ...section('Fixed', fixed.map(quoted)),
    ...section('Worse', worse.map(quoted)),
    ...section('Failed before, and unscored now', unknown.map(quoted)),
  ];
}

function finding({ pValue, beyondChance }: PairedTest): string {
  if (pValue === null) return 'not tested';
  return `${beyondChance ? 'beyond chance' : 'could be chance'} (p ${pValue < 0.001 ? '< 0.001' : `= ${pValue.toFixed(3)}`})`;
}

function quoted({ id, criterion, quote }: VerdictChanges['fixed'][number]): string {
  const words = quote ?? '';
  return inert(`  ${id}  ${criterion}  "${words.length > QUOTE_LENGTH ? `${words.slice(0, QUOTE_LENGTH)}…` : words}"`);
}

function section(title: string, lines: string[]): string[] {
  const more =
    lines.length > LISTED ? [colour.dim(`  and ${lines.length - LISTED} more; --out and --json have all`)] : [];
  return lines.length === 0 ? [] : ['', colour.bold(title), ...lines.slice(0, LISTED), ...more];
}

function figure(estimate: Estimate | null): string {
  return estimate ? `${estimate.value.toFixed(2)} (${estimate.low.toFixed(2)} to ${estimate.high.toFixed(2)})` : '-';
}

function table(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}
