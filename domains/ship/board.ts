import type { EvidenceResult } from '../../protocol/domain.ts';
import { isOpen, replan, type Task, type TaskUpdate, updateTask, type Wanted } from '../kit/tasks.ts';
import { conditionsOf } from './conditions.ts';
import { normalisePlan, ordersOf } from './orders.ts';
import type { Plan } from './schema.ts';
import { type Effort, Simulation } from './simulation.ts';
import { at, type Order, type ShipTask, type ShipWorld, workOf } from './state.ts';
import { publicViewOf, truthOf } from './views.ts';
import { describeOrder } from './wording.ts';

const BRIDGE = 'bridge';

const PRIORITY: Record<Order['action'], Task['priority']> = {
  hose: 'urgent',
  smother: 'urgent',
  patch: 'urgent',
  isolate: 'urgent',
  muster: 'high',
  'close-door': 'high',
  'open-door': 'high',
  'close-vent': 'high',
  restore: 'high',
  'open-vent': 'routine',
  inspect: 'routine',
};

const nameOf = ({ order }: Effort): string => `${order.action}-${order.target}`;

/** Turns a plan into tasks, in the order in which the public forecast starts them. */
export function commitPlan(world: ShipWorld, agreed: Plan): ShipWorld {
  if (agreed.carryOn) return world;
  const view = publicViewOf(world);
  // An operator may have finished some of the work while the agents talked.
  const orders = ordersOf(view, normalisePlan(view, agreed));
  const { efforts } = new Simulation(conditionsOf(view), orders).runTo(world.site.minutes);
  const startOf = ({ startedAt }: Effort): number => startedAt ?? world.site.minutes;

  const wanted = efforts
    .toSorted((a, b) => startOf(a) - startOf(b))
    .map((effort): Wanted<ShipTask> => {
      const { order, room } = effort;
      const circuit = world.site.compartments[room]?.circuit;
      const previous = efforts
        .slice(0, efforts.indexOf(effort))
        .findLast((other) => order.team !== null && other.order.team === order.team);
      const needed = efforts.filter(
        (other) =>
          other.work === order.awaits ||
          (order.action === 'hose' && circuit && other.work === workOf('isolate', circuit)),
      );
      const threatened =
        order.action === 'muster' &&
        view.events.some(({ place, state }) => place === order.target && state !== 'contradicted');
      return {
        ...order,
        id: nameOf(effort),
        title: describeOrder(order).replace(/^./, (first) => first.toUpperCase()),
        assignee: order.team ?? BRIDGE,
        priority: threatened ? 'urgent' : PRIORITY[order.action],
        after: [...(previous ? [previous] : []), ...needed].map(nameOf),
      };
    });
  const tasks = replan(world.tasks, wanted);
  return {
    ...world,
    tasks,
    committed: agreed,
    snags: world.snags.filter(({ task }) => tasks.some((one) => one.id === task && isOpen(one))),
  };
}

/** An operator's word is taken: a task marked done has its whole effect at once. */
export function applyTaskUpdate(world: ShipWorld, update: TaskUpdate): EvidenceResult<ShipWorld> {
  const change = updateTask(world.tasks, update);
  if (change.result === 'rejected') return change;
  const { result, reason, task, board } = change;
  const wasBlocked = world.tasks.some(({ id, status }) => id === task.id && status === 'blocked');
  const wasDone = world.tasks.some(({ id, status }) => id === task.id && status === 'done');
  const isTwin = (other: ShipTask): boolean =>
    other !== task && isOpen(other) && workOf(other.action, other.target) === workOf(task.action, task.target);
  const retire = (one: ShipTask, note: string): ShipTask => ({ ...one, status: 'cancelled', note });

  const next = { ...world, tasks: board, snags: world.snags.filter((snag) => snag.task !== task.id) };
  if (task.status === 'done' && !wasDone) {
    const simulation = new Simulation(truthOf(world), [task]);
    simulation.finish(at(simulation.efforts, 0));
    next.aboard = simulation.aboard;
    next.tasks = board.map((other) => (isTwin(other) ? retire(other, `${task.assignee} has done it.`) : other));
    if (task.team !== null) next.visits = [...world.visits, { compartment: task.target, team: task.team }];
  } else if (
    wasBlocked &&
    isOpen(task) &&
    (board.some(isTwin) || world.aboard.finished.includes(workOf(task.action, task.target)))
  ) {
    next.tasks = board.map((other) =>
      other === task ? retire(task, 'No longer blocked, but the work has gone to others.') : other,
    );
  }
  return result === 'bumped' ? { result, world: next } : { result, reason, world: next };
}
