import type { Violation } from '../../protocol/forecast.ts';
import { type Conditions, copyOf } from './conditions.ts';
import { roomOf } from './layout.ts';
import { switchOf } from './orders.ts';
import {
  addWater,
  DEPTH,
  depthOf,
  isDangerous,
  moveFire,
  moveSmoke,
  moveWater,
  putOut,
  THICK_SMOKE,
} from './physics.ts';
import { wayBetween } from './routes.ts';
import type { Figures } from './scenario.ts';
import { type Aboard, at, FULL, type Order, roomAt, TONNE, workOf } from './state.ts';

const PATCH_MINUTES = 8;
const PEOPLE_PER_MINUTE = 12;
/** How much of a fire each puts out in a minute. */
const KNOCKDOWN = { hose: 200, smother: 80 } as const;
const HOSE_KILOGRAMS = 5 * TONNE;

/** An order as it is being carried out. */
export interface Effort {
  order: Order;
  work: string;
  /** The index of its compartment, or -1 for a control. */
  room: number;
  startedAt: number | null;
  doneAt: number | null;
  /** What stands in its way. While `waiting`, a control that is still to come may clear it. */
  snag: Violation | null;
  waiting: boolean;
}

const isLive = ({ doneAt, snag, waiting }: Effort): boolean => doneAt === null && (snag === null || waiting);

/** Runs a ship on, minute by minute, under a set of orders. Forecasts and the realised run both use it. */
export class Simulation {
  readonly aboard: Aboard;
  readonly efforts: Effort[];
  /** By compartment, the first team to have been there. */
  readonly visitors: (number | undefined)[] = [];
  readonly #conditions: Conditions;
  readonly #unlisted: number[];
  readonly #controls: Effort[];
  readonly #jobs: Effort[][];

  /** The orders must name only things that the ship has. */
  constructor(conditions: Conditions, orders: Order[]) {
    const { layout, start, unlisted } = conditions;
    this.#conditions = conditions;
    this.#unlisted = [...unlisted];
    this.aboard = copyOf(start);
    this.efforts = orders.map((order) => ({
      order,
      work: workOf(order.action, order.target),
      room: order.team === null ? -1 : roomOf(layout, order.target),
      startedAt: null,
      doneAt: null,
      snag: null,
      waiting: false,
    }));
    this.#controls = this.efforts.filter(({ order }) => order.team === null);
    this.#jobs = layout.site.teams.map(({ id }) => this.efforts.filter(({ order }) => order.team === id));
  }

  runTo(minute: number): this {
    const { aboard } = this;
    while (aboard.minute < minute) {
      for (const control of this.#controls) if (isLive(control)) this.#operate(control);
      for (let team = 0; team < aboard.teams.length; team++) this.#employ(team);
      moveWater(this.#conditions, aboard);
      moveFire(this.#conditions, aboard);
      moveSmoke(this.#conditions, aboard);
      this.#count();
      aboard.minute++;
    }
    return this;
  }

  /** Stops as soon as the figures are final, which leaves the rest of `aboard` short of the end. */
  runOut(): this {
    const { aboard } = this;
    const { minutes } = this.#conditions.layout.site;
    while (aboard.minute < minutes && !this.#isCalm()) this.runTo(aboard.minute + 1);
    return this;
  }

  /** Gives an order its whole effect, now. */
  finish(effort: Effort): void {
    const { aboard } = this;
    const { order, work, room } = effort;
    effort.doneAt = aboard.minute;
    if (order.team === null) {
      const { bank, index, to } = switchOf(this.#conditions.layout.site, order);
      aboard[bank][index] = to;
      return;
    }
    if (!aboard.finished.includes(work)) aboard.finished.push(work);
    const here = roomAt(aboard.rooms, room);
    if (order.action === 'patch') here.leak = 0;
    else if (order.action === 'muster') {
      here.people = 0;
      this.#unlisted[room] = 0;
    } else if (order.action !== 'inspect' && here.fire > 0) putOut(here);
  }

  peopleIn(room: number): number {
    return room === this.#conditions.layout.station
      ? 0
      : roomAt(this.aboard.rooms, room).people + (this.#unlisted[room] ?? 0);
  }

  figures(): Figures {
    const { totals, rooms } = this.aboard;
    const { doubts, layout } = this.#conditions;
    return {
      peakWater: Math.round(totals.peakWater / TONNE),
      ingress: Math.round(totals.ingress / TONNE),
      flooded: rooms.filter(({ everFlooded }) => everFlooded).length,
      fireDamage: Math.round((10 * totals.fireDamage) / FULL) / 10,
      smoke: totals.smoke,
      teamRisk: totals.teamRisk,
      exposure: totals.exposure,
      unmustered: rooms.reduce((sum, _room, index) => sum + this.peopleIn(index), 0),
      blackout: totals.blackout,
      unchecked: doubts.filter(({ compartment }) => this.visitors[roomOf(layout, compartment)] === undefined).length,
    };
  }

  #isCalm(): boolean {
    const { rooms, circuitsOff } = this.aboard;
    if (this.efforts.some(isLive) || circuitsOff.includes(true)) return false;
    // Water can still run down a stair and flood the compartment below, so only a little may be left.
    const water = rooms.reduce((sum, room) => sum + room.water, 0);
    const harmless = water * FULL < DEPTH.flooded * Math.min(...this.#conditions.layout.capacity);
    return harmless && rooms.every(({ leak, fire, smoke }) => leak === 0 && fire === 0 && smoke < THICK_SMOKE);
  }

  #operate(control: Effort): void {
    const { order } = control;
    if (order.awaits !== null && !this.aboard.finished.includes(order.awaits)) return;
    const { bank, index } = switchOf(this.#conditions.layout.site, order);
    control.startedAt = this.aboard.minute;
    if (bank === 'doorsClosed' && this.#conditions.jammed[index]) {
      control.snag = { code: 'door-jammed', message: `${order.target} is jammed` };
    } else this.finish(control);
  }

  #employ(team: number): void {
    const { aboard } = this;
    if (this.#conditions.teamsOut[team]) return;
    const here = at(aboard.teams, team);
    this.visitors[here] ??= team;
    const job = at(this.#jobs, team).find(isLive);
    if (!job) {
      if (isDangerous(this.#conditions, aboard, here)) this.#walk(team, this.#conditions.layout.station);
      return;
    }
    job.startedAt ??= aboard.minute;
    job.snag = null;
    if (here === job.room) this.#work(job);
    else if (!this.#walk(team, job.room)) {
      const from = at(this.#conditions.layout.site.compartments, here).id;
      this.#stop(job, 'route-cut', `${job.order.team} has no way from ${from} to ${job.order.target}`, 'open-door');
    }
  }

  #walk(team: number, to: number): boolean {
    const [leg] = wayBetween(this.#conditions, this.aboard, at(this.aboard.teams, team), to) ?? [];
    if (!leg) return false;
    this.aboard.teams[team] = leg.to;
    this.visitors[leg.to] ??= team;
    return true;
  }

  #work(job: Effort): void {
    const { aboard } = this;
    const { layout } = this.#conditions;
    const { action, target, team } = job.order;
    const room = roomAt(aboard.rooms, job.room);
    const circuit = at(layout.circuit, job.room);
    if (action === 'hose' && room.fire > 0 && circuit >= 0 && !aboard.circuitsOff[circuit]) {
      const live = layout.site.circuits[circuit];
      this.#stop(job, 'live-circuit', `${team} cannot use a hose in ${target} while ${live} is live`, 'isolate');
    } else if (action === 'patch' && depthOf(this.#conditions, aboard, job.room) >= DEPTH.impassable) {
      this.#stop(job, 'too-deep', `the water in ${target} is too deep for ${team} to reach the leak`, null);
    } else if (action === 'muster' && !wayBetween(this.#conditions, aboard, job.room, layout.station)) {
      this.#stop(job, 'route-cut', `the people in ${target} have no way to the muster station`, 'open-door');
    } else if (this.#spendMinute(job)) this.finish(job);
  }

  /** Whether that minute's work ends the job. */
  #spendMinute({ order: { action }, work, room: index }: Effort): boolean {
    const { rooms, worked } = this.aboard;
    const room = roomAt(rooms, index);
    if (action === 'hose' || action === 'smother') {
      if (action === 'hose' && room.fire > 0) addWater(this.#conditions, this.aboard, index, HOSE_KILOGRAMS);
      if (room.fire <= KNOCKDOWN[action]) return true;
      room.fire -= KNOCKDOWN[action];
      return false;
    }
    const minutes = (worked[work] ?? 0) + 1;
    worked[work] = minutes;
    if (action === 'patch') return room.leak === 0 || minutes >= PATCH_MINUTES;
    return action === 'inspect' || minutes * PEOPLE_PER_MINUTE >= this.peopleIn(index);
  }

  #stop(job: Effort, code: string, message: string, remedy: Order['action'] | null): void {
    const mayCome = (control: Effort): boolean =>
      control.order.awaits === null ||
      this.efforts.some((other) => other !== job && other.work === control.order.awaits && isLive(other)) ||
      this.aboard.finished.includes(control.order.awaits);
    job.snag = { code, message };
    job.waiting = this.#controls.some(
      (control) => control.order.action === remedy && isLive(control) && mayCome(control),
    );
  }

  #count(): void {
    const { aboard } = this;
    const { rooms, totals, teams, circuitsOff } = aboard;
    let water = 0;
    for (let index = 0; index < rooms.length; index++) {
      const room = roomAt(rooms, index);
      water += room.water;
      totals.fireDamage += room.fire;
      if (room.smoke >= THICK_SMOKE) totals.smoke++;
      if (room.water > 0 && depthOf(this.#conditions, aboard, index) >= DEPTH.flooded) room.everFlooded = true;
      const people = this.peopleIn(index);
      if (people > 0 && isDangerous(this.#conditions, aboard, index)) totals.exposure += people;
    }
    totals.peakWater = Math.max(totals.peakWater, water);
    for (let team = 0; team < teams.length; team++) {
      if (!this.#conditions.teamsOut[team] && isDangerous(this.#conditions, aboard, at(teams, team))) totals.teamRisk++;
    }
    for (const off of circuitsOff) if (off) totals.blackout++;
  }
}
