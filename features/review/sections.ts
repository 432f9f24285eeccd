import { amountOf, describeOutcome } from '../../domains/kit/measures.ts';
import { isOpen, type Task } from '../../domains/kit/tasks.ts';
import { missesFloor, shortfall, type Target } from '../../protocol/forecast.ts';
import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import { type Ledger, planInForce } from '../../protocol/record/ledger.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import type { FeedEvent } from '../../service/shapes/reports.ts';
import type { BriefedWorld } from './jobs.ts';
import type { BriefingStatement as Statement } from './shapes.ts';

/** A brief is read aloud, so each list is short. One that is cut keeps what matters most, and says so. */
const LISTED = { concerns: 8, reports: 8, news: 4, misses: 3, tasks: 5 } as const;
/** How far back a section looks for the entry behind something that is still open. */
export const LOOKBACK = 500;

export interface Sources {
  ledger: Ledger;
  setting: Setting;
  world: BriefedWorld;
  /** Up to the entry at which the brief stands, newest first. */
  latest<Type extends EntryType>(types: Type[], limit: number): Promise<Entry<Type>[]>;
  /** The simulated time at an entry. */
  secondsAt(seq: number): Promise<number>;
  resultsOf(evidenceIds: string[]): Promise<Map<string, Entry>>;
}

const and = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
const sentence = (text: string): string =>
  text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!"])$/, '.');

export function say(text: string, ...sources: (Entry | undefined)[]): Statement {
  const entries = [...new Set(sources.flatMap((entry) => entry?.seq ?? []))].sort((a, b) => a - b);
  return { text: sentence(text), entries };
}

export async function standing({ setting, ledger: { head, timeSeconds }, latest }: Sources): Promise<Statement[]> {
  const [[opened], [time], [started], [closed]] = await Promise.all([
    latest(['incident.opened'], 1),
    latest(['time.advanced'], 1),
    latest(['round.started'], 1),
    latest(['incident.closed'], 1),
  ]);
  const minutes = Math.floor(timeSeconds / 60);
  const { forkedFrom } = setting.opening;
  const underWay = head.openRound === null ? undefined : started;
  return [
    say(`This is a simulation: ${setting.scenario.name}`, opened),
    say(`It is a fork of ${forkedFrom?.incidentId}, and did not happen`, forkedFrom && opened),
    say(`It has run to minute ${minutes}`, time ?? (forkedFrom && opened)),
    say(`The agents are negotiating in round ${head.openRound}, at state version ${head.stateVersion}`, underWay),
    say('The incident is closed', closed),
  ];
}

/** The first few of a list, and then how many are left out. That line points to the entries of the first of those. */
function cut(statements: Statement[], listed: number, [one, many]: [string, string]): Statement[] {
  const left = statements.length - listed;
  const text = left === 1 ? `1 more ${one} is left out.` : `${left} more ${many} are left out.`;
  return left > 0 ? [...statements.slice(0, listed), { text, entries: statements[listed]?.entries ?? [] }] : statements;
}

export async function concerns({ world, ledger, latest, resultsOf }: Sources): Promise<Statement[]> {
  if (ledger.head.closed) return [];
  const [[moved], results] = await Promise.all([
    latest(['incident.opened', 'time.advanced', 'state.bumped'], 1),
    resultsOf(world.concerns.slice(0, LISTED.concerns + 1).flatMap(({ evidenceIds = [] }) => evidenceIds)),
  ]);
  const statements = world.concerns.map(({ text, evidenceIds = [] }) =>
    say(text, moved, ...evidenceIds.map((id) => results.get(id))),
  );
  return cut(statements, LISTED.concerns, ['lesser matter', 'lesser matters']);
}

export async function outcome({ setting: { domain, scenario }, latest }: Sources): Promise<Statement[]> {
  const [closed] = await latest(['incident.closed'], 1);
  return describeOutcome(closed?.data.outcome ?? null, domain.measures?.(scenario)).map((text) => say(text, closed));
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
  const idsOf = ({ sources }: FeedEvent): string[] => sources.map(({ reportId }) => reportId);
  const rank = (event: FeedEvent): number => {
    const place = world.concerns.findIndex(({ evidenceIds }) => idsOf(event).some((id) => evidenceIds?.includes(id)));
    return place >= 0
      ? place
      : world.concerns.length + ['corroborated', 'unverified', 'contradicted'].indexOf(event.state);
  };
  const events = (world.reports ?? []).toReversed().sort((a, b) => rank(a) - rank(b));
  const results = await resultsOf(events.slice(0, LISTED.reports + 1).flatMap(idsOf));
  const statements = events.map(({ title, state, sources }) => {
    const side = (words: string, present: boolean): string => {
      const names = sources.filter((source) => source.present === present).map(({ name }) => name);
      return names.length > 0 ? ` ${words} ${and(names)}.` : '';
    };
    return say(
      `${title.replace(' · ', ', ')}: ${state}.${side('Reported by', true)}${side('Denied by', false)}`,
      ...sources.map(({ reportId }) => results.get(reportId)),
    );
  });
  return cut(statements, LISTED.reports, ['report', 'reports']);
}

export async function news({ latest, secondsAt }: Sources): Promise<Statement[]> {
  const told = (await latest(['state.bumped'], LISTED.news)).map(async (entry) => {
    // Without its time, old news would be heard as the present state.
    const minute = Math.floor((await secondsAt(entry.seq)) / 60);
    return say(`At minute ${minute}: ${entry.data.summary}`, entry);
  });
  return Promise.all(told);
}

export async function plan({ ledger, setting, latest }: Sources): Promise<Statement[]> {
  const [[commit], [bump], [decision]] = await Promise.all([
    latest(['plan.committed'], 1),
    latest(['state.bumped'], 1),
    latest(['escalation.decided'], 1),
  ]);
  if (!commit) {
    const inherited = planInForce(ledger);
    return inherited
      ? [
          say(
            `The plan in force, taken over from the parent, is: ${inherited.summary}`,
            ...(await latest(['incident.opened'], 1)),
          ),
        ]
      : [];
  }
  const { summary, basis, acceptedBy, decisionId, forecast } = commit.data;
  if (commit.stateVersion !== ledger.head.stateVersion) {
    return [say(`New evidence has overtaken the last plan, which was: ${summary}`, commit, bump)];
  }
  const nameOf = (agent: string): string => setting.opening.agents.find(({ id }) => id === agent)?.name ?? agent;
  const chosen = decision?.data.decisionId === decisionId ? decision : undefined;
  const measures = setting.domain.measures?.(setting.scenario) ?? [];
  const placeOf = ({ id, metric = id }: Target): number => measures.findIndex((measure) => measure.id === metric);
  const misses = forecast.targets
    .filter((target) => shortfall(target, 0) > 0)
    .sort((a, b) => Number(missesFloor(b)) - Number(missesFloor(a)) || placeOf(a) - placeOf(b))
    .map((target) => {
      const { label = target.label, unit = target.unit } = measures[placeOf(target)] ?? {};
      const [name, bound] = missesFloor(target)
        ? ['the worst that is acceptable', target.floor]
        : ['the aim', target.aspiration];
      return say(
        `${label}, as forecast: ${amountOf(target.value, unit)}, where ${name} is ${amountOf(bound, unit)}`,
        commit,
      );
    });
  return [
    say(`The plan in force is: ${summary}`, commit),
    basis === 'agreement'
      ? say(`It was accepted by ${and(acceptedBy.map(nameOf))}`, commit)
      : say(
          `${basis === 'human' ? '' : 'The standing instruction of '}${chosen?.data.by} chose it: ${chosen?.data.reason}`,
          chosen,
        ),
    ...cut(misses, LISTED.misses, ['missed aim', 'missed aims']),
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
  const blocked = board
    .filter(({ status }) => status === 'blocked')
    .map((task) => say(`Blocked for ${task.assignee}: ${task.title}. ${task.note}`, updateOf(task) ?? commit));
  const urgency = ({ priority }: Task): number => ['urgent', 'high', 'routine'].indexOf(priority);
  const open = board
    .filter(isOpen)
    .sort((a, b) => urgency(a) - urgency(b))
    .map((task) => {
      const stage = task.status === 'pending' ? 'To do' : 'Under way';
      return say(`${stage} for ${task.assignee}: ${task.title}`, commit, updateOf(task));
    });
  return [
    say(`Tasks done: ${done.length} of ${board.length}`, commit, time, ...done.map(updateOf)),
    ...cut(blocked.toReversed(), LISTED.tasks, ['blocked task', 'blocked tasks']),
    ...cut(open, LISTED.tasks, ['open task', 'open tasks']),
  ];
}
