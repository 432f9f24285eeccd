import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { groups, mean } from 'd3-array';
import { readCaseFile } from '../features/evaluation/cases/read.ts';
import { openGrader } from '../features/evaluation/grader.ts';
import { judgeText } from '../features/evaluation/judge/judge.ts';
import { readSettings } from '../features/index.ts';
import { judge } from './rig/figures.ts';

// The balanced accuracy of the judge that MUSTER_JUDGE names, on each labelled criterion. Unscored counts as wrong.
// Usage: npx tsx bench/judge-accuracy.ts FILE… [--limit N]

const TARGETS = { grounded: 0.65, others: 0.9 };

const { values, positionals: files } = parseArgs({ allowPositionals: true, options: { limit: { type: 'string' } } });
const grader = await openGrader(readSettings(process.env));
const ids = grader.policy.criteria.map(({ id }) => id);

for (const file of files) {
  const { cases } = await readCaseFile(file, ids);
  const results = [];
  for (const { subject, labels } of cases.slice(0, Number(values.limit ?? cases.length))) {
    const criteria = grader.policy.criteria.filter(({ id }) => labels[id]);
    const { scores } = await judgeText({ ...grader, policy: { ...grader.policy, criteria } }, subject);
    results.push(...scores.map(({ criterion, verdict }) => ({ criterion, verdict, label: labels[criterion] })));
  }
  for (const [criterion, all] of groups(results, (result) => result.criterion)) {
    const [caught = 0, cleared = 0] = ['fail', 'pass'].map((wanted) =>
      mean(
        all.filter(({ label }) => label === wanted),
        ({ verdict }) => Number(verdict === wanted),
      ),
    );
    const accuracy = Number(((caught + cleared) / 2).toFixed(3));
    const unscored = all.filter(({ verdict }) => verdict === 'unscored').length;
    const parts = `${caught.toFixed(2)} of failures, ${cleared.toFixed(2)} of passes, ${unscored} of ${all.length} unscored`;
    const target = criterion === 'grounded' ? TARGETS.grounded : TARGETS.others;
    judge(accuracy >= target, `${basename(file)}, ${criterion}: ${accuracy.toFixed(3)} (${parts})`);
  }
}
