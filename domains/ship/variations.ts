import type { Die } from '../kit/draws.ts';
import { isOpen } from '../kit/tasks.ts';
import type { Conditions } from './conditions.ts';
import { roomOf } from './layout.ts';
import { isBarred } from './orders.ts';
import { wayBetween } from './routes.ts';
import { type Control, type ControlAction, type Job, type JobAction, type Plan, SHIP_LIMITS } from './schema.ts';
import { at, workOf } from './state.ts';

/** A plan in the form that a search changes: jobs by team, and the controls that are not a hose's own. */
export interface Sketch {
  jobs: Job[][];
  controls: Control[];
}

/** Makes the sketches that a search tries on one view. */
export class Sketcher {
  readonly #conditions: Conditions;
  /** The work that there is to do, most pressing first. */
  readonly #needs: Job[];
  readonly #switches: Omit<Control, 'after'>[];
  readonly #teams: number[];

  constructor(conditions: Conditions) {
    const { view, start, unlisted, doubts, layout, teamsOut, jammed } = conditions;
    const { compartments, doors, vents } = view.site;
    const where = (action: JobAction, holds: (room: number) => boolean): Job[] =>
      compartments.flatMap(({ id }, room) => (holds(room) ? [{ action, compartment: id }] : []));
    this.#conditions = conditions;
    this.#teams = teamsOut.flatMap((out, team) => (out ? [] : team));
    this.#needs = [
      ...where('hose', (room) => at(start.rooms, room).fire > 0),
      ...where('patch', (room) => at(start.rooms, room).leak > 0),
      ...where('muster', (room) => room !== layout.station && at(start.rooms, room).people + at(unlisted, room) > 0),
      ...where('inspect', (room) => doubts.some(({ compartment }) => roomOf(layout, compartment) === room)),
    ];
    this.#switches = [
      ...doors.flatMap(({ id, watertight }, door): Omit<Control, 'after'>[] =>
        watertight && !jammed[door]
          ? [{ action: start.doorsClosed[door] ? 'open-door' : 'close-door', target: id }]
          : [],
      ),
      ...vents.map(
        ({ id }, vent): Omit<Control, 'after'> => ({
          action: start.ventsClosed[vent] ? 'open-vent' : 'close-vent',
          target: id,
        }),
      ),
    ].filter((control) => !isBarred(view, { ...control, team: null }));
  }

  /** Where a search begins: fires or leaks first, by hose or extinguisher, with and without the vents closed. */
  openings(): Sketch[] {
    const leaksFirst = this.#needs.toSorted((a, b) => Number(b.action === 'patch') - Number(a.action === 'patch'));
    const vents = this.#switches
      .filter(({ action }) => action === 'close-vent')
      .map((vent) => ({ ...vent, after: null }));
    return [this.#needs, leaksFirst]
      .flatMap((needs) => [this.greedy('hose', needs), this.greedy('smother', needs)])
      .flatMap((sketch) => [sketch, { ...sketch, controls: vents }]);
  }

  /** Each need goes to the team that could start it first. */
  greedy(method: 'hose' | 'smother', needs: Job[] = this.#needs): Sketch {
    const { start, layout, view } = this.#conditions;
    const crews = start.teams.map((room) => ({ room, busy: 0, jobs: [] as Job[] }));
    for (const need of needs) {
      const job = need.action === 'hose' ? { ...need, action: method } : need;
      const room = roomOf(layout, job.compartment);
      const [best] = this.#teams
        .filter(
          (team) =>
            !isBarred(view, { action: job.action, target: job.compartment, team: at(view.site.teams, team).id }),
        )
        .flatMap((team) => {
          const crew = at(crews, team);
          const way = wayBetween(this.#conditions, start, crew.room, room);
          return way ? [{ crew, ready: crew.busy + way.length }] : [];
        })
        .sort((a, b) => a.ready - b.ready);
      if (!best) continue;
      best.crew.jobs.push(job);
      Object.assign(best.crew, { room, busy: best.ready + (job.action === 'patch' ? 8 : 3) });
    }
    return { jobs: crews.map(({ jobs }) => jobs), controls: [] };
  }

  /** The tasks in force, so that a search can keep what is under way. */
  current(): Sketch {
    const { site, tasks } = this.#conditions.view;
    const open = tasks.filter(isOpen);
    const jobOf = ({ action, target }: (typeof open)[number]): Job => ({
      action: action as JobAction,
      compartment: target,
    });
    const controls = open
      .filter(({ action, target }) => this.#switches.some((one) => one.action === action && one.target === target))
      .map(({ action, target, awaits }) => {
        const awaited = open.find((task) => workOf(task.action, task.target) === awaits);
        return { action: action as ControlAction, target, after: awaited ? jobOf(awaited) : null };
      });
    const jobs = site.teams.map(({ id }, team) =>
      this.#teams.includes(team) ? open.filter((task) => task.team === id).map(jobOf) : [],
    );
    return { jobs, controls };
  }

  /** Somebody's plan, to go on from. `planOf` puts the controls for its hoses back. */
  sketchOf({ teams, controls }: Plan): Sketch {
    return {
      jobs: this.#conditions.view.site.teams.map(({ id }) => teams.find(({ team }) => team === id)?.jobs ?? []),
      controls: controls.filter(({ action }) => action !== 'isolate' && action !== 'restore'),
    };
  }

  /** A sketch that differs by one small random change. */
  vary(sketch: Sketch, die: Die): Sketch {
    const move = die(10);
    const need = this.#needs[die(this.#needs.length)];
    const flip = this.#switches[die(this.#switches.length)];
    if (flip && (move < 4 || !need)) {
      const others = sketch.controls.filter(({ action, target }) => action !== flip.action || target !== flip.target);
      if (others.length < sketch.controls.length && move < 2) return { ...sketch, controls: others };
      const all = sketch.jobs.flat();
      return { ...sketch, controls: [...others, { ...flip, after: die(2) ? null : (all[die(all.length)] ?? null) }] };
    }
    const [one, other] = [this.#teams[die(this.#teams.length)], this.#teams[die(this.#teams.length)]];
    if (!need || one === undefined || other === undefined) return sketch;
    if (move === 4)
      return { ...sketch, jobs: sketch.jobs.with(one, at(sketch.jobs, other)).with(other, at(sketch.jobs, one)) };

    const jobs = sketch.jobs.map((list) => list.filter((job) => !isSameWork(job, need)));
    const job: Job = need.action === 'hose' && die(2) ? { ...need, action: 'smother' } : need;
    if (move > 5) at(jobs, one).splice(die(at(jobs, one).length + 1), 0, job);
    return { ...sketch, jobs };
  }

  /** Not yet in normal form. */
  planOf(sketch: Sketch): Plan {
    const { site } = this.#conditions.view;
    const teams = site.teams.map(({ id }, team) => ({
      team: id,
      jobs: at(sketch.jobs, team).slice(0, SHIP_LIMITS.jobsPerTeam),
    }));
    const controls = this.#powerFor(teams);
    for (const { action, target, after } of sketch.controls) {
      const awaited = after && teams.map(({ jobs }) => jobs.find((job) => isSameWork(job, after))).find(Boolean);
      if (awaited !== undefined) controls.push({ action, target, after: awaited });
    }
    return { carryOn: false, teams, controls: controls.slice(0, SHIP_LIMITS.controls) };
  }

  /** A hose needs the power off once its team's job before is done. It goes on again after the last such fire. */
  #powerFor(teams: Plan['teams']): Control[] {
    const { view, layout } = this.#conditions;
    const hoses: { job: Job; place: number; before: Job | null }[] = [];
    for (const { jobs } of teams) {
      for (const [place, job] of jobs.entries())
        if (job.action === 'hose') hoses.push({ job, place, before: jobs[place - 1] ?? null });
    }
    hoses.sort((a, b) => a.place - b.place);
    const controls: Control[] = [];
    for (const [circuit, target] of view.site.circuits.entries()) {
      const own = hoses.filter(({ job }) => layout.circuit[roomOf(layout, job.compartment)] === circuit);
      const isOff = view.aboard.circuitsOff[circuit];
      if (own[0] && !isOff) controls.push({ action: 'isolate', target, after: own[0].before });
      if ((own[0] || isOff) && !isBarred(view, { action: 'restore', target, team: null })) {
        controls.push({ action: 'restore', target, after: own.at(-1)?.job ?? null });
      }
    }
    return controls;
  }
}

function isSameWork(a: Job, b: Job): boolean {
  return a.compartment === b.compartment && workOf(a.action, '') === workOf(b.action, '');
}
