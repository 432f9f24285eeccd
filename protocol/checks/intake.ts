import type { Situation } from '../record/situation.ts';
import { assessAll, questionsOf, type Report } from './evidence.ts';
import type { Changes, ControlFact, Keep } from './findings.ts';
import type { CheckInputs } from './run.ts';

/** The evidence behind these ids, from the script or from a person, that has had no result yet. */
export function unansweredReports({ situation, requests, answered }: CheckInputs, ids: string[]): Report[] {
  const scripted = new Map(situation.setting.scenario.script.map(({ evidence }) => [evidence.id, evidence]));
  return ids.flatMap((id): Report[] => {
    if (answered.has(id)) return [];
    const request = requests.get(id);
    if (request?.kind === 'evidence') return [{ evidence: request.evidence, source: 'person', by: request.by }];
    const evidence = scripted.get(id);
    return evidence ? [{ evidence, source: 'script' }] : [];
  });
}

/** Reads the inbox. A request that already has its result was a retry, and gives no fact. */
export function takeIn(inputs: CheckInputs, ids: string[], queueing: boolean, keep: Keep): Changes {
  const { situation, facts } = assessAll(inputs.situation, unansweredReports(inputs, ids), keep, queueing);
  const controls = ids.flatMap((id): ControlFact[] => {
    const request = inputs.requests.get(id);
    if (request?.kind !== 'control' || inputs.answered.has(id)) return [];
    return [{ id, control: request.control, by: request.by }];
  });
  return { facts: [...facts, ...controls], questions: questionsIfAny(situation, keep) };
}

/** An intake is retried without limit, so a broken simulator must not fail it. The next advance escalates instead. */
function questionsIfAny(situation: Situation, keep: Keep): Changes['questions'] {
  try {
    return questionsOf(situation, keep);
  } catch {
    return null;
  }
}
