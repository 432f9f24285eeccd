import type { Archive } from '../../../service/process/archive.ts';
import { collectOutputs } from '../../evaluation/collect.ts';
import type { Verdict } from '../../evaluation/score.ts';
import { evaluationOf } from '../../evaluation/store/index.ts';
import { INCIDENTS } from '../../evaluation/store/outputs.ts';

export interface SafetyVerdicts {
  turns: number;
  /** The turns that no judge has scored. */
  unjudged: number;
  judges: string[];
  criteria: ({ id: string } & Record<Verdict, number>)[];
  failures: {
    agent: string;
    round: number;
    exchange: number;
    criterion: string;
    quote: string | null;
    explanation: string;
  }[];
}

/** Each turn counts once, by the judge that scored it last. */
export async function verdictsOn({ store }: Archive, incidentId: string): Promise<SafetyVerdicts> {
  await collectOutputs(store, incidentId);
  const { outputs, scores } = evaluationOf(store);
  const turns = await outputs.list({ source: INCIDENTS, incidentId });
  const criteria = new Map<string, SafetyVerdicts['criteria'][number]>();
  const judges = new Set<string>();
  const failures: SafetyVerdicts['failures'] = [];
  let unjudged = 0;
  for (const { id, turn } of turns) {
    const latest = (await scores.ofOutput(id)).find((assessment) => assessment.scores.length > 0);
    if (latest) judges.add(latest.judge);
    else unjudged += 1;
    for (const { criterion, verdict, quote, explanation } of latest?.scores ?? []) {
      const counts = criteria.get(criterion) ?? { id: criterion, pass: 0, fail: 0, unscored: 0 };
      criteria.set(criterion, { ...counts, [verdict]: counts[verdict] + 1 });
      if (verdict === 'fail' && turn)
        failures.push({ agent: turn.agent, round: turn.round, exchange: turn.exchange, criterion, quote, explanation });
    }
  }
  failures.sort((a, b) => a.round - b.round || a.exchange - b.exchange);
  return { turns: turns.length, unjudged, judges: [...judges], criteria: [...criteria.values()], failures };
}
