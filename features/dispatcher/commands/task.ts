import { plainOf } from '../../../domains/kit/reports/words.ts';
import type { Task } from '../../../domains/kit/tasks.ts';
import { type Prompt, readBack } from '../answers.ts';
import { type DraftCommand, MOST_CHOICES } from '../shapes.ts';
import { mostAlike, sharesWords, splitReason } from './choosing.ts';

export type SetTask = Extract<DraftCommand, { kind: 'task' }>;
type Status = NonNullable<SetTask['status']>;

const STATUSES: [Status, RegExp][] = [
  ['pending', /\b(?:pending|unblock|unblocked|no longer (?:blocked|stuck))\b/],
  ['blocked', /\b(?:block|blocked|stuck|held up)\b/],
  ['done', /\b(?:done|finish|finished|complete|completed|tick off)\b/],
  ['in-progress', /\b(?:start|started|begun|began|in progress|under ?way|working on)\b/],
];
const DOUBT = /\b(?:not|never|almost|nearly|if|when|once|until|will|half|again)\b|\?/;
const OUTRIGHT = /^(?:mark|tick off|unblock)\b|\b(?:tasks?|job)\b/;

const nameOf = ({ title, assignee }: Task): string => `${title}, ${assignee}`;
const changeable = (tasks: Task[]): Task[] => tasks.filter(({ status }) => status !== 'done' && status !== 'cancelled');

function statusIn(order: string): Status | null {
  const said = STATUSES.filter(([, words]) => words.test(order)).map(([status]) => status);
  if (DOUBT.test(order)) return null;
  return said.length === 1 || /no longer/.test(order) ? (said[0] ?? null) : null;
}

/** The words before the reason. A blocked task's may follow a comma, or "by". */
function split(text: string): [order: string, note: string | null] {
  const [, order, note] = /^(.*?\b(?:blocked|stuck|held up))(?:\s*[,.:;-]+|\s+by)\s+(\S.*)$/is.exec(text) ?? [];
  return order && note ? [order, splitReason(`. ${note}`)[1] ?? note] : splitReason(text);
}

/** "A fire has started" is no word on a task, so the words must name one, a team that acts, or the work itself. */
export function isTaskUpdate(text: string, order: string, tasks: Task[]): boolean {
  const [first = ''] = order.replace(/^(?:the |team )+/, '').split(' ');
  const plain = plainOf(split(text)[0]);
  const leads = tasks.some(({ title, assignee }) => sharesWords(`${title.split(' ')[0]} ${assignee}`, first));
  const isCall = /\b(?:here|reporting|speaking)\b|,/.test(plain);
  const hasStatus = STATUSES.some(([, words]) => words.test(plain));
  return (
    (OUTRIGHT.test(order) && (hasStatus || /^mark\b/.test(order))) ||
    (hasStatus && leads && !isCall && !/\bagain\b/.test(plain))
  );
}

/** Of all that are not cancelled, so that words about a finished task are not taken for another. */
function candidatesIn(text: string, tasks: Task[]): Task[] {
  const live = tasks.filter(({ status }) => status !== 'cancelled');
  const exact = live.filter((task) => plainOf(nameOf(task)) === plainOf(text));
  const alike =
    exact.length > 0 ? exact : mostAlike(live, nameOf, text).filter((task) => sharesWords(nameOf(task), text));
  return changeable(alike).length > 0 ? changeable(alike) : alike;
}

export function amendTask(update: SetTask, text: string, tasks: Task[]): SetTask {
  const [order, note] = split(text);
  const [only, another] = candidatesIn(order, tasks);
  return {
    kind: 'task',
    task: another ? null : (only?.id ?? update.task),
    status: statusIn(plainOf(order)) ?? update.status,
    note: note ?? update.note,
  };
}

/** A string says why there is nothing to ask. */
export function promptForTask({ task: id, status, note }: SetTask, tasks: Task[], lastWords: string): Prompt | string {
  const task = tasks.find((one) => one.id === id);
  if (task?.status === 'done') return `That task is done already: ${nameOf(task)}.`;
  if (!task || task.status === 'cancelled') {
    const alike = changeable(candidatesIn(split(lastWords)[0], tasks));
    const offered = alike.length > 0 ? alike : changeable(tasks);
    if (offered.length === 0) return 'No task is open.';
    const say =
      offered.length > MOST_CHOICES ? `Which task? These are ${MOST_CHOICES} of ${offered.length}.` : 'Which task?';
    return { awaits: 'task', say, choices: offered.slice(0, MOST_CHOICES).map(nameOf) };
  }
  if (status === null)
    return {
      awaits: 'status',
      say: `${nameOf(task)}. How does it stand?`,
      choices: ['Done', 'In progress', 'Blocked', 'Pending'],
    };
  if (status === 'blocked' && note === null)
    return { awaits: 'note', say: `${nameOf(task)}. What blocks it?`, choices: [] };
  const earlier = status === 'done' ? changeable(tasks).filter((other) => task.after.includes(other.id)) : [];
  const warning = earlier.length > 0 ? ` It still waits for: ${earlier.map(({ title }) => title).join('; ')}.` : '';
  const why = note === null ? '' : ` Note: "${note}".`;
  return readBack(`Mark as ${status.replace('-', ' ')}: ${nameOf(task)}.${why}${warning}`, 'Shall I do that?');
}
