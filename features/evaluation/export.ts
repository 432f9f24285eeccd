import { stringify } from 'csv-stringify/sync';
import type { EvaluationReport } from './report.ts';
import { readableSubject } from './review.ts';
import type { ScorerSources } from './scorer.ts';
import type { Output } from './store/outputs.ts';

export type ExportFormat = 'jsonl' | 'csv';

const COLUMNS = [
  'id',
  'criterion',
  'verdict',
  'label',
  'quote',
  'explanation',
  'output',
  'agent',
  'model',
  'span_id',
  'policy',
  'judge',
];

/** `outputs` are those of the report's cases, in the same order. */
export async function* exportReport(
  sources: ScorerSources,
  report: EvaluationReport,
  outputs: Output[],
  format: ExportFormat,
): AsyncGenerator<string> {
  const { policy, judge } = report;
  // Without the byte order mark, spreadsheets take UTF-8 for another encoding.
  if (format === 'csv') yield stringify([COLUMNS], { bom: true });
  for (const [index, output] of outputs.entries()) {
    const scored = report.cases[index];
    if (!scored) continue;
    const { id, scores, labels, reviewed, agent, model, spanId } = scored;
    if (format === 'jsonl') {
      const { kind, context, unverified } = (await readableSubject(sources, output)) ?? {};
      const judged = scores.map((score) => ({ ...score, policy, judge: judge.id, spanId }));
      yield `${JSON.stringify({ id, kind, context, output: output.subject.output, unverified, labels, reviewed, scores: judged })}\n`;
      continue;
    }
    const rows = scores.map(({ criterion, verdict, quote, explanation }) => [
      ...[id, criterion, verdict, labels[criterion], quote, explanation, output.subject.output],
      ...[agent, model, spanId, policy, judge.id],
    ]);
    // A spreadsheet that is set to semicolons splits a line at those, so a formula may not follow one either.
    const inert = rows.map((row) => row.map((cell) => cell?.replace(/(?<=[;\t\n\r]|^ )(?=[ "]*[=+@-])/g, "'")));
    yield stringify(inert, { escape_formulas: true });
  }
}
