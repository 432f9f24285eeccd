import { sameJson } from '../canonical.ts';
import { LIMITS } from '../limits.ts';
import { disclosedIn, latestWorld, type Situation, situationAfter } from '../record/situation.ts';
import type { ScriptItem } from '../scenario.ts';
import { arrivalsLeft, evidenceLeft, reportOf } from './arrival.ts';
import { assessAll, questionsOf, type Report } from './evidence.ts';
import type { AdvanceFinding, AdvanceTerms, Conclusion, Keep } from './findings.ts';

interface Moment {
  situation: Situation;
  reports: Report[];
  caughtUp?: true;
}

/** Moves simulated time to the next evidence, or as far as the clock allows, or finds that the incident is over. */
export function advance(situation: Situation, terms: AdvanceTerms, keep: Keep): AdvanceFinding {
  const questions = questionsOf(situation, keep);
  const awaited = situation.setting.scenario.limits.unattended ? [] : questions;
  const next = nextMoment(situation, terms);
  if (!next) {
    if (terms.keepOpen || awaited.length > 0) return { result: 'waiting', questions };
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
  if (lapses && toSeconds !== null) return { result: 'waiting', questions };
  return { result: 'moved', toSeconds, changes, ...(next.caughtUp && { caughtUp: true }) };
}

/** Runs the world to its end and reads the outcome. */
export function conclude(situation: Situation, keep: Keep): Conclusion {
  const { domain } = situation.setting;
  const endSeconds = domain.endSeconds(latestWorld(situation));
  const toSeconds = endSeconds > situation.timeSeconds ? endSeconds : null;
  const end = toSeconds === null ? situation : movedTo(situation, toSeconds);
  return { toSeconds, content: keep({ outcome: domain.outcome(latestWorld(end)) }) };
}

function nextMoment(situation: Situation, terms: AdvanceTerms): Moment | null {
  const due = dueReports(situation);
  if (due.length > 0) return { situation, reports: due };
  // A fork looks for these before it moves time, but not in a pause, and the look can fail. Time must never pass one.
  const overdue = evidenceLeft(situation).find(({ atSeconds }) => atSeconds <= situation.timeSeconds);
  if (overdue) return { situation, reports: [reportOf(overdue)] };

  const script = scriptLeft(situation);
  const newsSeconds = situation.setting.domain.nextNewsSeconds?.(latestWorld(situation));
  const times = [
    newsSeconds,
    ...[...script, ...arrivalsLeft(situation).filter((one) => !('decision' in one))].map((item) => item.atSeconds),
  ].filter((seconds): seconds is number => typeof seconds === 'number' && seconds > situation.timeSeconds);
  if (times.length > 0) {
    const { clockSeconds = Infinity, askedSeconds = 0 } = terms;
    const [nextSeconds, allowedSeconds] = [Math.min(...times), Math.max(clockSeconds, askedSeconds)];
    return momentAt(situation, Math.min(nextSeconds, allowedSeconds), allowedSeconds < nextSeconds);
  }
  // What is left waits for a round that nothing else will start, and would otherwise never arrive.
  const [stranded] = script;
  return stranded
    ? { situation, reports: [{ evidence: stranded.evidence, source: 'script' }] }
    : lastStretch(situation, terms);
}

/** No evidence is to come. A clock runs on to the world's end, and a person may go further if the end moves with time. */
function lastStretch(situation: Situation, { clockSeconds, askedSeconds }: AdvanceTerms): Moment | null {
  if (clockSeconds === undefined && askedSeconds === undefined) return null;
  const endOf = (at: Situation): number => at.setting.domain.endSeconds(latestWorld(at));
  const endSeconds = endOf(situation);
  const asked = askedSeconds === undefined ? 0 : Math.min(askedSeconds, endOf(movedTo(situation, askedSeconds)));
  const toSeconds = Math.max(situation.timeSeconds, asked, Math.min(clockSeconds ?? 0, endSeconds));
  const caughtUp = clockSeconds !== undefined && toSeconds < endSeconds;
  return toSeconds > situation.timeSeconds || caughtUp ? momentAt(situation, toSeconds, caughtUp) : null;
}

function momentAt(from: Situation, toSeconds: number, isHeldBack: boolean): Moment {
  const situation = toSeconds > from.timeSeconds ? movedTo(from, toSeconds) : from;
  const reports = dueReports(situation);
  return { situation, reports, ...(isHeldBack && reports.length === 0 && { caughtUp: true }) };
}

/** Under an escalation nothing is, since time does not move. */
export function isAnythingDue(situation: Situation): boolean {
  return situation.escalations.every(({ subject }) => subject !== null) && dueReports(situation).length > 0;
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
