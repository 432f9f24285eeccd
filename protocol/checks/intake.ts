import type { Situation } from '../record/situation.ts';
import { reportOf } from './arrival.ts';
import { assessAll, questionsOf, type Report } from './evidence.ts';
import type { Changes, ControlFact, EvidenceFact, Keep } from './findings.ts';
import type { CheckInputs } from './inputs.ts';

/** The evidence behind these ids, from the script, a person or a fork's opening, that has had no result yet. */
export function unansweredReports({ situation, requests, answered }: CheckInputs, ids: string[]): Report[] {
  const scripted = new Map(situation.setting.scenario.script.map(({ evidence }) => [evidence.id, evidence]));
  return ids.flatMap((id): Report[] => {
    if (answered.has(id)) return [];
    const request = requests.get(id);
    if (request?.kind === 'evidence') return [{ evidence: request.evidence, source: 'person', by: request.by }];
    const arrival = situation.setting.opening.fork?.arrivals.find((known) => known.id === id);
    if (arrival && 'evidence' in arrival) return [reportOf(arrival)];
    const evidence = scripted.get(id);
    return evidence ? [{ evidence, source: 'script' }] : [];
  });
}

/** Reads the inbox. A request that already has its result was a retry, and gives no fact. */
export function takeIn(inputs: CheckInputs, ids: string[], queueing: boolean, keep: Keep): Changes {
  const { situation, facts } = assessAll(inputs.situation, unansweredReports(inputs, ids), keep, queueing);
  return { facts: [...facts, ...controlsIn(inputs, ids)], questions: questionsIfAny(situation, keep) };
}

/** An intake is retried without limit, so a broken simulator must not fail it. The next advance escalates instead. */
function questionsIfAny(situation: Situation, keep: Keep): Changes['questions'] {
  try {
    return questionsOf(situation, keep);
  } catch {
    return null;
  }
}

/** Reads the inbox of an incident whose simulator cannot even build its world, so that a person can still close it. */
export function takeInWithoutSimulator(
  inputs: Omit<CheckInputs, 'situation'>,
  ids: string[],
  failure: string,
  keep: Keep,
): Changes {
  const rejected = ids.flatMap((id): EvidenceFact[] => {
    const request = inputs.requests.get(id);
    if (request?.kind !== 'evidence' || inputs.answered.has(id)) return [];
    const { evidence, by } = request;
    const data = { evidence, source: 'person', by, summary: evidence.kind, reason: `The simulator failed: ${failure}` };
    return [{ id, result: 'rejected', outside: true, content: keep(data) }];
  });
  return { facts: [...rejected, ...controlsIn(inputs, ids)], questions: null };
}

function controlsIn({ requests, answered }: Omit<CheckInputs, 'situation'>, ids: string[]): ControlFact[] {
  return ids.flatMap((id): ControlFact[] => {
    const request = requests.get(id);
    if (request?.kind !== 'control' || answered.has(id)) return [];
    const { kind: _kind, ...fact } = request;
    return [{ id, ...fact }];
  });
}
