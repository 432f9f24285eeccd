import { ship } from '../../../domains/ship/domain.ts';
import { viewOf } from '../incidents.ts';

/** A deck above two rooms, with the only way to the hold through the engine room and a watertight door. */
export const BARGE = {
  domain: 'ship',
  name: 'Barge',
  minutes: 20,
  decks: ['upper', 'lower'],
  musterStation: 'deck',
  compartments: [
    { id: 'deck', deck: 'upper', from: 0, to: 10 },
    { id: 'engine-room', deck: 'lower', from: 0, to: 5, circuit: 'main', aliases: ['machinery space'] },
    { id: 'hold', deck: 'lower', from: 5, to: 10 },
  ],
  doors: [
    { id: 'ladder', between: ['deck', 'engine-room'] },
    { id: 'wt', between: ['engine-room', 'hold'], watertight: true },
  ],
  circuits: ['main'],
  pumps: [{ id: 'pump', at: 'engine-room', circuit: 'main', tonnesPerMinute: 3, drains: ['hold'] }],
  teams: [
    { id: 'alpha', at: 'deck' },
    { id: 'bravo', at: 'deck' },
  ],
};

let count = 0;
const next = (fields) => ({ id: `e${++count}`, ...fields });

export const breach = (compartment, tonnesPerMinute = 4) => next({ kind: 'breach', compartment, tonnesPerMinute });
export const flareUp = (compartment) => next({ kind: 'flare-up', compartment });
export const report = (from, text, more = {}) => next({ kind: 'report', from, text, ...more });
export const sensor = (kind, compartment, alarm = true) => next({ kind: 'sensor', sensor: kind, compartment, alarm });
export const status = (task, to, note) => next({ kind: 'task-status', task, status: to, note });

export const job = (action, compartment) => ({ action, compartment });
export const control = (action, target, after = null) => ({ action, target, after });
export const orders = (teams, controls = []) => ({
  carryOn: false,
  teams: Object.entries(teams).map(([team, jobs]) => ({ team, jobs })),
  controls,
});

/** A world that evidence, plans and time move on. `results` has the answer to each piece of evidence. */
export class Voyage {
  results = [];

  constructor(changes = {}) {
    this.world = ship.open(ship.scenarioSchema.parse({ ...BARGE, ...changes }), 1);
  }

  hear(...pieces) {
    for (const evidence of pieces) {
      const { world, ...answer } = ship.applyEvidence(this.world, ship.evidenceSchema.parse(evidence));
      this.results.push(answer.result);
      this.reason = answer.reason;
      this.world = world ?? this.world;
    }
    return this;
  }

  commit(plan) {
    this.world = ship.commit(this.world, plan);
    return this;
  }

  until(minute) {
    this.world = ship.advance(this.world, 60 * minute, []);
    return this;
  }

  forecast(plan) {
    return ship.forecast(viewOf(ship, this.world), plan);
  }

  get board() {
    return ship.tasks(this.world).map(({ id, assignee, status }) => `${id} ${assignee} ${status}`);
  }

  get feed() {
    return this.world.events.map(({ topic, place, state, sources }) => `${topic} ${place} ${state} ${sources.length}`);
  }
}
