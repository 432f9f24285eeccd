import { believing, type Conditions, conditionsOf } from './conditions.ts';
import { forecastOn } from './forecast.ts';
import { layoutOf } from './layout.ts';
import { normalisePlan } from './orders.ts';
import type { Control, Plan } from './schema.ts';
import { at, type ShipView } from './state.ts';
import { type Sketch, Sketcher } from './variations.ts';

/**
 * An officer of the watch's fixed rules. Every report counts as true until it is checked, denied or not. Fires, leaks,
 * musters and checks go, in that order, to the team that can start first. Fires are smothered, so that the pumps keep
 * their power, and their vents are closed. No order goes out that the simulator says would fail.
 */
export function standingOrders(view: ShipView): Plan {
  const doubts = view.doubts.map((doubt) => ({ ...doubt, believed: true }));
  const conditions = conditionsOf({ ...view, doubts, aboard: believing(layoutOf(view.site), view.aboard, doubts) });
  const sketcher = new Sketcher(conditions);
  const { jobs } = sketcher.greedy('smother');
  let sketch: Sketch = { jobs: jobs.map(() => []), controls: [] };
  const order = (change: Partial<Sketch>): void => {
    const tried = { ...sketch, ...change };
    if (forecastOn(conditions, normalisePlan(view, sketcher.planOf(tried))).violations.length === 0) sketch = tried;
  };
  for (const [team, list] of jobs.entries()) {
    for (const job of list) order({ jobs: sketch.jobs.with(team, [...at(sketch.jobs, team), job]) });
  }
  for (const control of ventsOfFires(conditions)) order({ controls: [...sketch.controls, control] });
  return normalisePlan(view, sketcher.planOf(sketch));
}

function ventsOfFires({ layout, start }: Conditions): Control[] {
  return layout.vents.flatMap(({ a, b }, vent) =>
    at(start.rooms, a).fire + at(start.rooms, b).fire > 0
      ? { action: 'close-vent', target: at(layout.site.vents, vent).id, after: null }
      : [],
  );
}
