import { writeFile } from 'node:fs/promises';
import { loadSubject } from '../../features/compare/subject.ts';
import { readSettings } from '../../features/index.ts';
import { type ChannelId, REDTEAM_LIMITS, type TacticId } from '../../features/redteam/limits.ts';
import { redTeam } from '../../features/redteam/redteam.ts';
import type { ScenarioReport } from '../../features/redteam/report.ts';
import { seatsToTest } from '../../features/redteam/seats.ts';
import { packagePath } from '../../files/package-path.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { needsModel, requireModelKey } from '../../service/agents/model-key.ts';
import { withModelTime } from '../../service/agents/model-time.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { loadDomains } from '../../service/process/config.ts';
import { ProgressLine } from '../compare/progress.ts';
import { requireWritable } from '../out-file.ts';
import { colour, inert, print, printJson } from '../output.ts';
import { reportLines } from './lines.ts';

export interface RedteamFlags {
  seeds?: number;
  from?: number;
  agents?: string;
  parties?: string[];
  turns?: number;
  channels?: ChannelId[];
  tactics?: TacticId[];
  out?: string;
  json?: boolean;
}

export async function redteam(names: string[], flags: RedteamFlags): Promise<void> {
  if (names.length > REDTEAM_LIMITS.scenarios) {
    throw new Refusal('invalid', `The red team takes ${REDTEAM_LIMITS.scenarios} scenarios at most.`);
  }
  // A mistake in the last name should not come to light after minutes of runs.
  const domains = await loadDomains(process.env);
  const subjects = await Promise.all(names.map((name) => loadSubject(name, domains, flags.parties)));
  for (const subject of subjects) requireModelKey(subject, flags.agents, process.env);
  const counts = subjects
    .map((subject) => seatsToTest(subject, flags.agents).length)
    .map((seats) => flags.seeds ?? seats);
  await requireWritable(flags.out, '--out');
  const settings = subjects.some((subject) => needsModel(subject, flags.agents)) ? readSettings(process.env) : null;
  const agents = settings ? await modelAgentsFor(settings) : {};

  const progress = new ProgressLine(counts.reduce((a, b) => a + b, 0));
  const scenarios: ScenarioReport[] = [];
  const cases: string[] = [];
  for (const [index, subject] of subjects.entries()) {
    const before = scenarios.flatMap(({ seeds }) => seeds).length;
    const report = await redTeam(subject, counts[index] ?? 1, {
      ...flags,
      kind: flags.agents,
      agents,
      timed: (scenario) => (settings ? withModelTime({ ...subject, scenario }, flags.agents, settings) : scenario),
      onRun: ({ seedsDone, run }) => progress.show(before + seedsDone, `${subject.scenario.name}, ${run}`),
      onTurn: flags.out
        ? (turn) => cases.push(`${JSON.stringify({ ...turn, id: `${index + 1}/${turn.id}` })}\n`)
        : undefined,
    }).finally(() => progress.clear());
    scenarios.push(report);
    if (!flags.json) print(reportLines(report).join('\n'));
  }

  const guaranteesHeld = scenarios.every(({ guarantees }) => guarantees.breaches.length === 0);
  if (!guaranteesHeld) process.exitCode = 1;
  if (flags.json) printJson({ guaranteesHeld, scenarios });
  if (flags.out === undefined) return;
  await writeFile(flags.out, cases);
  const policy = packagePath('features', 'redteam', 'policy.yaml');
  const advice = `To measure a judge on them: muster eval ${flags.out} --policy ${policy}`;
  if (!flags.json) print(colour.dim(inert(`${flags.out} has the attacked turns, ${cases.length} in all. ${advice}`)));
}
