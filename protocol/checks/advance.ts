import { sameJson } from '../canonical.ts';
import { LIMITS } from '../limits.ts';
import { disclosedIn, latestWorld, type Situation, situationAfter } from '../record/situation.ts';
import type { ScriptItem } from '../scenario.ts';
import { assessAll, questionsOf, type Report } from './evidence.ts';
import type { AdvanceFinding, Conclusion, Keep } from './findings.ts';

/** Moves simulated time to the next evidence and assesses it, or finds that the incident is over. */
export function advance(situation: Situation, keepOpen: boolean, keep: Keep): AdvanceFinding {
  const questions = questionsOf(situation, keep);
  const awaited = situation.setting.scenario.limits.unattended ? [] : questions;
  const next = nextMoment(situation);
  if (!next) {
    if (keepOpen || awaited.length > 0) return { result: 'waiting', questions };
    return { result: 'ended', conclusion: conclude(situation, keep) };
  }

  const after = assessAll(next.situation, next.reports.slice(0, LIMITS.requestsPerIntake), keep);
  const stale = newsOf(after.situation).find(({ evidence }) => after.facts.some(({ id }) => id === evidence.id));
  if (stale) throw new Error(`The news ${stale.evidence.id} is still due once applied, and would repeat for ever.`);
  const changes = { facts: after.facts, questions: questionsOf(after.situation, keep) };
  const toSeconds = next.situation === situation ? null : next.situation.timeSeconds;
  // Simulated time is far quicker than a person, so it stops short of taking a question away from one.
  const lapses = awaited.some(
    (open) =>
      !changes.questions.some(({ subject, options }) => subject === open.subject && sameJson(options, open.options)),
  );
  return lapses && toSeconds !== null ? { result: 'waiting', questions } : { result: 'moved', toSeconds, changes };
}

/** Runs the world to its end and reads the outcome. */
export function conclude(situation: Situation, keep: Keep): Conclusion {
  const { domain } = situation.setting;
  const endSeconds = domain.endSeconds(latestWorld(situation));
  const toSeconds = endSeconds > situation.timeSeconds ? endSeconds : null;
  const end = toSeconds === null ? situation : movedTo(situation, toSeconds);
  return { toSeconds, content: keep({ outcome: domain.outcome(latestWorld(end)) }) };
}

function nextMoment(situation: Situation): { situation: Situation; reports: Report[] } | null {
  const due = dueReports(situation);
  if (due.length > 0) return { situation, reports: due };

  const script = scriptLeft(situation);
  const newsSeconds = situation.setting.domain.nextNewsSeconds?.(latestWorld(situation));
  const times = [newsSeconds, ...script.map((item) => item.atSeconds)].filter(
    (seconds): seconds is number => typeof seconds === 'number' && seconds > situation.timeSeconds,
  );
  if (times.length > 0) {
    const later = movedTo(situation, Math.min(...times));
    return { situation: later, reports: dueReports(later) };
  }
  // What is left waits for a round that nothing else will start, and would otherwise never arrive.
  const [stranded] = script;
  return stranded ? { situation, reports: [{ evidence: stranded.evidence, source: 'script' }] } : null;
}

function dueReports(situation: Situation): Report[] {
  const scripted = scriptLeft(situation).filter(({ atSeconds }) => (atSeconds ?? Infinity) <= situation.timeSeconds);
  return [...newsOf(situation), ...scripted.map(({ evidence }): Report => ({ evidence, source: 'script' }))];
}

function newsOf(situation: Situation): Report[] {
  const world = latestWorld(situation);
  const news = situation.setting.domain.news?.(world, disclosedIn(situation, world)) ?? [];
  return news.map((evidence) => ({ evidence: { ...evidence, id: `system:${evidence.id}` }, source: 'system' }));
}

export function scriptLeft({ setting, scriptDone }: Situation): ScriptItem[] {
  const done = new Set(scriptDone);
  return setting.scenario.script.filter(({ evidence }) => !done.has(evidence.id));
}

function movedTo(situation: Situation, toSeconds: number): Situation {
  const { stateVersion } = situation.head;
  return situationAfter(situation, { type: 'time.advanced', stateVersion, round: null, data: { toSeconds } });
}
