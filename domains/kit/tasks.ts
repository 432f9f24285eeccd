import { z } from 'zod';
import type { DomainTypes } from '../../protocol/domain.ts';
import { idSchema } from '../../protocol/scenario.ts';

/** Most pressing first. */
const PRIORITIES = ['urgent', 'high', 'routine'] as const;

/** Those that a person may set. Only a new plan cancels a task. */
const SETTABLE = ['pending', 'in-progress', 'blocked', 'done'] as const;

const CANCELLED_KEPT = 50;

export const taskSchema = z.object({
  id: z.string(),
  title: z.string(),
  assignee: z.string(),
  priority: z.enum(PRIORITIES),
  after: z.array(z.string()).describe('The ids of the tasks that come before it.'),
  status: z.enum([...SETTABLE, 'cancelled']),
  note: z.string().nullable().describe('What was said with the last change of status.'),
});

export const taskUpdateSchema = z.strictObject({
  id: idSchema,
  kind: z.literal('task-status'),
  task: z.string().min(1).max(200).describe("The task's id."),
  status: z.enum(SETTABLE),
  note: z.string().trim().max(500).optional().describe('Why. A blocked task needs one.'),
});

export type Task = z.infer<typeof taskSchema>;
export type TaskUpdate = z.infer<typeof taskUpdateSchema>;

/** A task as a plan asks for it. Its `id` names the work, and `after` holds such names. */
export type Wanted<T extends Task> = Omit<T, 'status' | 'note'>;

export function isOpen({ status }: Task): boolean {
  return status === 'pending' || status === 'in-progress';
}

/**
 * The board once a new plan is committed: what is done or blocked stays, work that goes on in the same hands keeps its
 * id and status, and the rest is cancelled. The caller leaves finished work out of `wanted`, since only a domain knows
 * when the same work is needed anew; it then gets an id with a number, such as `patch-hold.2`.
 */
export function replan<T extends Task>(board: T[], wanted: Wanted<T>[]): T[] {
  const taken = new Set(board.map(({ id }) => id));
  const placed = wanted.map((want) => {
    const isSameWork = ({ id }: Task): boolean => id === want.id || id.replace(/\.\d+$/, '') === want.id;
    const kept = board.find((task) => isOpen(task) && isSameWork(task) && task.assignee === want.assignee);
    let id = want.id;
    for (let number = 2; !kept && taken.has(id); number++) id = `${want.id}.${number}`;
    taken.add(id);
    return { want, id: kept?.id ?? id, status: kept?.status ?? 'pending', note: kept?.note ?? null };
  });
  const idOf = new Map(placed.map(({ want, id }) => [want.id, id]));
  const current = placed.map(
    ({ want, ...own }) => ({ ...want, ...own, after: want.after.flatMap((name) => idOf.get(name) ?? []) }) as T,
  );
  const past = board
    .filter((task) => !current.some(({ id }) => id === task.id))
    .map((task): T => (isOpen(task) ? { ...task, status: 'cancelled', note: 'A later plan replaced it.' } : task));
  const forgotten = new Set(past.filter(({ status }) => status === 'cancelled').slice(0, -CANCELLED_KEPT));
  return [...past.filter((task) => !forgotten.has(task)), ...current];
}

type TaskChange<T extends Task> =
  | { result: 'rejected'; reason: string }
  /** Blocking a task or freeing it changes what can be planned, so it is `bumped`. Progress is only `noted`. */
  | { result: 'bumped' | 'noted'; reason: string; board: T[]; task: T };

export function updateTask<T extends Task>(board: T[], { task: id, status, note }: TaskUpdate): TaskChange<T> {
  const old = board.find((task) => task.id === id);
  const reject = (reason: string): TaskChange<T> => ({ result: 'rejected', reason });
  if (!old) return reject(`There is no task "${id}" on the board.`);
  if (old.status === 'cancelled') return reject(`A later plan replaced the task "${id}".`);
  if (old.status === 'done' && status !== 'done') return reject(`The task "${id}" is done, and stays done.`);
  if (status === 'blocked' && !note) return reject('Say in "note" what blocks the task.');

  const same = old.status === status;
  const task = { ...old, status, note: note || (same ? old.note : null) };
  return {
    result: (old.status === 'blocked') === (status === 'blocked') ? 'noted' : 'bumped',
    reason: same ? `The task was already ${status.replace('-', ' ')}.` : 'Progress on a task calls for no new plan.',
    board: board.map((other) => (other === old ? task : other)),
    task,
  };
}

export function describeTaskUpdate({ task, status, note }: TaskUpdate): string {
  return `The task ${task} is ${status.replace('-', ' ')}${note ? `: ${note}` : '.'}`;
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    /** The task board, in the order of work. A domain that has one takes `task-status` evidence. */
    tasks?(world: T['world']): Task[];
  }
}
