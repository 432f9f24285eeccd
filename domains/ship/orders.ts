import type { Violation } from '../../protocol/forecast.ts';
import { isOpen } from '../kit/tasks.ts';
import type { Site } from './scenario.ts';
import type { Control, Job, Plan } from './schema.ts';
import { type Order, type ShipView, workOf } from './state.ts';

export const HOLD: Plan = { carryOn: true, teams: [], controls: [] };

interface Switch {
  bank: 'doorsClosed' | 'ventsClosed' | 'circuitsOff';
  /** -1 if the ship has no such thing. */
  index: number;
  to: boolean;
}

/** What a control sets. */
export function switchOf(site: Site, { action, target }: Pick<Order, 'action' | 'target'>): Switch {
  if (action === 'close-door' || action === 'open-door') {
    const index = site.doors.findIndex(({ id, watertight }) => watertight && id === target);
    return { bank: 'doorsClosed', index, to: action === 'close-door' };
  }
  if (action === 'close-vent' || action === 'open-vent') {
    return { bank: 'ventsClosed', index: site.vents.findIndex(({ id }) => id === target), to: action === 'close-vent' };
  }
  return { bank: 'circuitsOff', index: site.circuits.indexOf(target), to: action === 'isolate' };
}

const workOfJob = ({ action, compartment }: Job): string => workOf(action, compartment);
const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Leaves out the work that is finished and the controls that would change nothing, and sorts the rest. */
export function normalisePlan({ site, aboard }: Pick<ShipView, 'site' | 'aboard'>, plan: Plan): Plan {
  if (plan.carryOn) return HOLD;
  const isLeft = (job: Job): boolean => !aboard.finished.includes(workOfJob(job));
  const teams = plan.teams
    .map(({ team, jobs }) => ({ team, jobs: jobs.filter(isLeft) }))
    .filter(({ jobs }) => jobs.length > 0)
    .sort((a, b) => byText(a.team, b.team));
  const sameSwitch = (a: Control, b: Control): boolean =>
    a.target === b.target && switchOf(site, a).bank === switchOf(site, b).bank;
  // Such as isolating a circuit until a fire is out, when it is out already.
  const isSpent = (control: Control): boolean =>
    control.after === null &&
    plan.controls.some((later) => later.after && !isLeft(later.after) && sameSwitch(later, control));
  const timed = plan.controls
    .filter((control) => !isSpent(control))
    .map((control) => ({
      ...control,
      after: control.after && isLeft(control.after) ? control.after : null,
    }));
  const changes = (control: Control): boolean => {
    const { bank, index, to } = switchOf(site, control);
    return aboard[bank][index] !== to;
  };
  // Setting a thing to what it already is makes sense only as the undoing of another control.
  const undoes = (control: Control): boolean =>
    control.after !== null && timed.some((other) => sameSwitch(other, control) && changes(other));
  const rank = (control: Control): string =>
    `${control.after ? 1 : 0} ${changes(control) ? 0 : 1} ${control.action} ${control.target}`;
  const controls = timed
    .filter((control) => changes(control) || undoes(control))
    .sort((a, b) => byText(rank(a), rank(b)));
  return { carryOn: false, teams, controls };
}

export function ordersOf({ tasks }: Pick<ShipView, 'tasks'>, plan: Plan): Order[] {
  if (plan.carryOn) return tasks.filter(isOpen);
  return [
    ...plan.controls.map(({ action, target, after }) => ({
      action,
      target,
      team: null,
      awaits: after && workOfJob(after),
    })),
    ...plan.teams.flatMap(({ team, jobs }) =>
      jobs.map(({ action, compartment }) => ({ action, target: compartment, team, awaits: null })),
    ),
  ];
}

/** A blocked task bars that work in those hands. Others may still try it. */
export function isBarred({ tasks }: Pick<ShipView, 'tasks'>, { action, target, team }: Omit<Order, 'awaits'>): boolean {
  return tasks.some(
    (task) => task.status === 'blocked' && task.action === action && task.target === target && task.team === team,
  );
}

/** What is wrong with new orders before any is tried. */
export function misorders(view: ShipView, orders: Order[]): Violation[] {
  const { site, outOfService } = view;
  const works = orders.map(({ action, target }) => workOf(action, target));
  return orders.flatMap((order, index): Violation[] => {
    const { action, target, team, awaits } = order;
    const fault = (code: string, message: string): Violation[] => [{ code, message }];
    if (team === null && switchOf(site, order).index < 0)
      return fault('unknown-control', `the bridge cannot ${action} "${target}"`);
    if (team !== null && !site.teams.some(({ id }) => id === team))
      return fault('unknown-team', `there is no team "${team}"`);
    if (team !== null && !site.compartments.some(({ id }) => id === target))
      return fault('unknown-compartment', `there is no compartment "${target}"`);
    if (team !== null && outOfService.includes(team)) return fault('out-of-service', `${team} is out of service`);
    if (works.indexOf(works[index] ?? '') < index)
      return fault('ordered-twice', `${action} ${target} is ordered twice`);
    if (awaits !== null && !works.includes(awaits))
      return fault('unknown-job', `${action} ${target} waits for a job that the plan does not have`);
    return isBarred(view, order)
      ? fault('task-blocked', `${action} ${target} is blocked for ${team ?? 'the bridge'}`)
      : [];
  });
}
