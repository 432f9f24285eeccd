import { writeFile } from 'node:fs/promises';
import { closedByDomain, compareScenario, type ScenarioComparison } from '../../features/compare/compare.ts';
import { gateOf, type Minimums, requireMeasurable } from '../../features/compare/gate.ts';
import { loadSubject } from '../../features/compare/subject.ts';
import { readSettings } from '../../features/index.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { StandingInstruction } from '../../protocol/scenario.ts';
import { needsModel, requireModelKey } from '../../service/agents/model-key.ts';
import { withModelTime } from '../../service/agents/model-time.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { loadDomains } from '../../service/process/config.ts';
import { requireWritable } from '../out-file.ts';
import { colour, inert, print, printError, printJson } from '../output.ts';
import { COMPARE_LIMITS } from './limits.ts';
import { plotOf } from './plot.ts';
import { ProgressLine } from './progress.ts';
import { tableLines } from './table.ts';
import { describeClosed } from './wording.ts';

export interface CompareFlags extends Minimums {
  seeds?: number;
  from?: number;
  agents?: string;
  parties?: string[];
  unanswered?: StandingInstruction['choose'];
  plot?: string;
  json?: boolean;
}

export async function compare(names: string[], flags: CompareFlags): Promise<void> {
  if (names.length > COMPARE_LIMITS.scenarios) {
    throw new Refusal('invalid', `One comparison takes ${COMPARE_LIMITS.scenarios} scenarios at most.`);
  }
  // A mistake in the last name should not come to light after minutes of runs.
  const domains = await loadDomains(process.env);
  const subjects = await Promise.all(names.map((name) => loadSubject(name, domains, flags.parties)));
  for (const { domain } of subjects) requireMeasurable(domain, flags);
  for (const subject of subjects) requireModelKey(subject, flags.agents, process.env);
  await requireWritable(flags.plot, '--plot');
  const paid = subjects.some((subject) => needsModel(subject, flags.agents));
  const isFixed = subjects.every(({ domain, generate }) => domain.comparison?.unseeded && !generate);
  const count = flags.seeds ?? (paid ? COMPARE_LIMITS.defaultModelSeeds : isFixed ? 1 : COMPARE_LIMITS.defaultSeeds);
  const settings = paid ? readSettings(process.env) : null;
  const agents = settings ? await modelAgentsFor(settings) : {};

  const progress = new ProgressLine(subjects.length * count);
  const scenarios: ScenarioComparison[] = [];
  for (const subject of subjects) {
    const comparison = await compareScenario(subject, count, {
      from: flags.from,
      kind: flags.agents,
      agents,
      unanswered: flags.unanswered,
      timed: (scenario) => (settings ? withModelTime({ ...subject, scenario }, flags.agents, settings) : scenario),
      onRun: ({ seedsDone, contender }) =>
        progress.show(scenarios.length * count + seedsDone, `${subject.scenario.name}, ${contender}`),
    }).finally(() => progress.clear());
    scenarios.push(comparison);
    if (!flags.json) print(tableLines(comparison).join('\n'));
  }

  const overall = closedByDomain(scenarios);
  const gate = gateOf(scenarios, flags);
  if (flags.json) printJson({ scenarios, domains: overall, gate });
  for (const { domain, scenarios: many, closed } of flags.json ? [] : overall) {
    print(`${colour.bold(`All ${many} ${domain} scenarios:`)} ${describeClosed(closed)}`);
  }
  if (gate?.passed && !flags.json) print(colour.green('The gate passed.'));
  if (gate && !gate.passed) {
    printError(['The gate failed.', ...gate.problems.map((problem) => `  ${inert(problem)}`)].join('\n'));
    process.exitCode = 1;
  }
  if (flags.plot === undefined) return;
  await writeFile(flags.plot, plotOf(scenarios));
  if (!flags.json) print(colour.dim(`The plot is in ${inert(flags.plot)}.`));
}
