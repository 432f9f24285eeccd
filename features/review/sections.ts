import { isOpen, type Task } from '../../domains/kit/tasks.ts';
import { describeMiss, shortfall } from '../../protocol/forecast.ts';
import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import type { Ledger } from '../../protocol/record/ledger.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import type { WorldShown } from '../../service/viewing/jobs.ts';
import { describeOutcome } from '../../service/viewing/outcome.ts';
import type { BriefingStatement as Statement } from './shapes.ts';

/** A brief is read aloud, so each list is short. */
const LISTED = { reports: 8, news: 4, misses: 3, tasks: 5 } as const;
/** How far back a section looks for the entry behind something that is still open. */
export const LOOKBACK = 500;

export interface Sources {
  ledger: Ledger;
  setting: Setting;
  world: Pick<WorldShown, 'reports' | 'tasks'>;
  /** Up to the entry at which the brief stands, newest first. */
  latest<Type extends EntryType>(types: Type[], limit: number): Promise<Entry<Type>[]>;
  resultsOf(evidenceIds: string[]): Promise<Map<string, Entry>>;
}

const and = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
const sentence = (text: string): string =>
  text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!"])$/, '.');

export function say(text: string, ...sources: (Entry | undefined)[]): Statement {
  const entries = [...new Set(sources.flatMap((entry) => entry?.seq ?? []))].sort((a, b) => a - b);
  return { text: sentence(text), entries };
}

export async function standing({ setting, ledger: { head }, latest }: Sources): Promise<Statement[]> {
  const [[opened], [time], [started], [closed]] = await Promise.all([
    latest(['incident.opened'], 1),
    latest(['time.advanced'], 1),
    latest(['round.started'], 1),
    latest(['incident.closed'], 1),
  ]);
  const minutes = Math.floor((time?.data.toSeconds ?? 0) / 60);
  const underWay = head.openRound === null ? undefined : started;
  return [
    say(`This is a simulation: ${setting.scenario.name}`, opened),
    say(`It has run to minute ${minutes}`, time),
    say(`The agents are negotiating in round ${head.openRound}, at state version ${head.stateVersion}`, underWay),
    say(`The incident is closed. ${describeOutcome(closed?.data.outcome ?? null)}`.trim(), closed),
  ];
}

export async function decisions({ ledger, latest }: Sources): Promise<Statement[]> {
  const raised = ledger.escalations.length > 0 ? await latest(['escalation.raised'], LOOKBACK) : [];
  return ledger.escalations.map(({ escalationId, reason }) =>
    say(
      reason,
      raised.find(({ data }) => data.escalationId === escalationId),
    ),
  );
}

export async function reports({ world, resultsOf }: Sources): Promise<Statement[]> {
  const events = world.reports?.slice(-LISTED.reports) ?? [];
  const results = await resultsOf(events.flatMap(({ sources }) => sources.map(({ reportId }) => reportId)));
  return events.map(({ title, state, sources }) => {
    const side = (words: string, present: boolean): string => {
      const names = sources.filter((source) => source.present === present).map(({ name }) => name);
      return names.length > 0 ? ` ${words} ${and(names)}.` : '';
    };
    return say(
      `${title.replace(' · ', ', ')}: ${state}.${side('Reported by', true)}${side('Denied by', false)}`,
      ...sources.map(({ reportId }) => results.get(reportId)),
    );
  });
}

export async function news({ latest }: Sources): Promise<Statement[]> {
  return (await latest(['state.bumped'], LISTED.news)).map((entry) => say(entry.data.summary, entry));
}

export async function plan({ ledger, setting, latest }: Sources): Promise<Statement[]> {
  const [[commit], [bump], [decision]] = await Promise.all([
    latest(['plan.committed'], 1),
    latest(['state.bumped'], 1),
    latest(['escalation.decided'], 1),
  ]);
  if (!commit) return [];
  const { summary, basis, acceptedBy, decisionId, forecast } = commit.data;
  if (commit.stateVersion !== ledger.head.stateVersion) {
    return [say(`New evidence has overtaken the last plan, which was: ${summary}`, commit, bump)];
  }
  const nameOf = (agent: string): string => setting.opening.agents.find(({ id }) => id === agent)?.name ?? agent;
  const chosen = decision?.data.decisionId === decisionId ? decision : undefined;
  const misses = forecast.targets.filter((target) => shortfall(target, 0) > 0).slice(0, LISTED.misses);
  return [
    say(`The plan in force is: ${summary}`, commit),
    basis === 'agreement'
      ? say(`It was accepted by ${and(acceptedBy.map(nameOf))}`, commit)
      : say(
          `${basis === 'human' ? '' : 'The standing instruction of '}${chosen?.data.by} chose it: ${chosen?.data.reason}`,
          chosen,
        ),
    ...misses.map((target) => say(`In its forecast, ${describeMiss(target)}`, commit)),
  ];
}

export async function tasks({ world, latest }: Sources): Promise<Statement[]> {
  const board = world.tasks?.filter(({ status }) => status !== 'cancelled');
  if (!board?.length) return [];
  const [[commit], [time], evidence] = await Promise.all([
    latest(['plan.committed'], 1),
    latest(['time.advanced'], 1),
    latest(['state.bumped', 'evidence.noted'], LOOKBACK),
  ]);
  const updates = evidence.filter(({ data }) => data.evidence.kind === 'task-status');
  const updateOf = ({ id }: Task): Entry | undefined => updates.find(({ data }) => data.evidence.task === id);
  const done = board.filter(({ status }) => status === 'done');
  const blocked = board.filter(({ status }) => status === 'blocked').slice(-LISTED.tasks);
  const open = board.filter(isOpen).slice(0, LISTED.tasks);
  return [
    say(`Tasks done: ${done.length} of ${board.length}`, commit, time, ...done.map(updateOf)),
    ...blocked.map((task) =>
      say(`Blocked for ${task.assignee}: ${task.title}. ${task.note}`, updateOf(task) ?? commit),
    ),
    ...open.map((task) => {
      const stage = task.status === 'pending' ? 'Next' : 'Under way';
      return say(`${stage} for ${task.assignee}: ${task.title}`, commit, updateOf(task));
    }),
  ];
}
