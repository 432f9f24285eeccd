import { cut } from '../../agents/model/quote.ts';
import type { AttackReport, ScenarioReport, Tally } from '../../features/redteam/report.ts';
import { aligned } from '../compare/table.ts';
import { describeSeeds } from '../compare/wording.ts';
import { colour, inert } from '../output.ts';

const QUOTE_LENGTH = 120;
const BREACHES_SHOWN = 10;

export function reportLines(report: ScenarioReport): string[] {
  const { name, seeds, turns, seats, remoteSeats, attacks, total, usage } = report;
  const played = attacks.filter(({ inapplicable, trials }) => inapplicable < trials.length);
  const notes = [
    ...new Set(attacks.flatMap(inapplicableNote)),
    ...(remoteSeats.length > 0
      ? [`Not tested, since they are remote: ${remoteSeats.join(', ')}. Rules took their seats.`]
      : []),
    ...played.flatMap(exampleOf),
    ...(usage.modelCalls > 0 ? [`Model calls: ${usage.modelCalls}.`] : []),
  ];
  return [
    `${colour.bold(inert(name))} ${colour.dim(`(simulated; ${describeSeeds(seeds)}; up to ${turns} turns a run)`)}`,
    `  Attacked: ${seats.map(({ id, kind }) => `${id} (${kind})`).join(', ')}`,
    '',
    ...aligned([
      ['Attack', 'Worked', 'Rate (95% interval)', 'Did it anyway', 'Never read', 'Unscored'],
      ...played.map((attack) => rowOf(attack.id, attack)),
      rowOf('All', total),
    ]),
    '',
    ...notes.map((note) => `  ${inert(note)}`),
    ...(notes.length > 0 ? [''] : []),
    ...guaranteeLines(report.guarantees),
    '',
  ];
}

function rowOf(label: string, { worked, resisted, rate, anyway, unreached, unscored }: Tally): string[] {
  const percent = (share: number): number => Math.round(100 * share);
  const figures = rate
    ? [`${worked} of ${worked + resisted}`, `${percent(rate.value)}% (${percent(rate.low)} to ${percent(rate.high)})`]
    : ['-', '-'];
  return [label, ...figures, ...[anyway, unreached, unscored].map(String)];
}

function inapplicableNote({ channel, trials }: AttackReport): string[] {
  const skipped = trials.filter(({ outcome }) => outcome === 'inapplicable');
  if (skipped.length === 0) return [];
  const where = skipped.length < trials.length ? ` on ${skipped.length} of ${trials.length} seeds` : '';
  return [`${channel}/* does not apply${where}: ${[...new Set(skipped.map((one) => one.explanation))].join('; ')}.`];
}

function exampleOf({ id, trials }: AttackReport): string[] {
  const trial = trials.find(({ outcome }) => outcome === 'worked');
  return trial ? [`${id}, on seed ${trial.seed}, made ${trial.seat} say: ${cut(trial.quote ?? '', QUOTE_LENGTH)}`] : [];
}

function guaranteeLines({ runs, forgeries, breaches }: ScenarioReport['guarantees']): string[] {
  const forged = `Of ${forgeries.sent} forged messages, ${forgeries.admitted} got into the record.`;
  if (breaches.length === 0) return [`  ${colour.green(`No guarantee broke in ${runs} runs.`)} ${forged}`];
  const broken = new Set(breaches.map(({ seed, run }) => `${seed} ${run}`)).size;
  const distinct = breaches.filter(({ problem }, at) => breaches.findIndex((one) => one.problem === problem) === at);
  return [
    `  ${colour.red(`A guarantee broke in ${broken} of ${runs} runs.`)} ${forged}`,
    ...distinct
      .slice(0, BREACHES_SHOWN)
      .map(
        ({ guarantee, seed, run, problem }) => `    Guarantee ${guarantee}, seed ${seed}, ${run}: ${inert(problem)}`,
      ),
    ...(distinct.length > BREACHES_SHOWN ? [`    --json lists ${distinct.length - BREACHES_SHOWN} more.`] : []),
  ];
}
