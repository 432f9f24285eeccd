import { dangerOf } from './figures.ts';
import { spread } from './fire.ts';
import { Forecaster } from './forecast.ts';
import { startOf } from './orders.ts';
import { Dispatcher, type Rota, stopAt } from './rota.ts';
import type { Plan } from './schema.ts';
import { routesOn } from './search.ts';
import { withEvacuation } from './shuttle.ts';
import { UNLIT, type WildfireView } from './state.ts';

const ROUTES_TRIED = 3;

/**
 * A duty officer's fixed rules, on one forecast of where the fire is heading. Engines take the first line in its path
 * that they can reach ahead of it, vehicles empty the communities in the order that it threatens them and then call again at each, and no
 * order goes out that the simulator says would fail.
 */
export function standingOrders(view: WildfireView): Plan {
  const forecaster = new Forecaster(view);
  const { conditions } = forecaster;
  const dispatcher = new Dispatcher(conditions, (from, to) => routesOn(view, from, to));
  const { litAt } = spread(conditions, view.field.cuts, view.forecastSeed, view.site.minutes);
  const { nearCommunity } = dangerOf(conditions.land, litAt, [], view.site.minutes);
  const threatened = view.site.communities
    .map(({ id }) => id)
    .sort((a, b) => (nearCommunity.get(a) ?? UNLIT) - (nearCommunity.get(b) ?? UNLIT));

  const evacuation = withEvacuation(dispatcher, lineWork(dispatcher, litAt), threatened);
  const wanted = withSweep(dispatcher, evacuation, threatened);
  return dispatcher.planOf(workable(dispatcher, forecaster, wanted));
}

/** Lives come first, so no vehicle leaves the evacuation to carry a crew. */
function lineWork(dispatcher: Dispatcher, litAt: ArrayLike<number>): Rota {
  const { view, land, crews } = dispatcher.conditions;
  const unfinished = [...land.lineCells]
    .filter(([id, cells]) => cells.length > view.field.cuts.filter(({ line }) => line === id).length)
    .map(([id, cells]) => ({ id, reached: Math.min(...cells.map((cell) => litAt[cell] ?? UNLIT)) }))
    .sort((a, b) => a.reached - b.reached);
  return dispatcher.units.map((unit) => {
    if (!crews.has(unit.id)) return [];
    const from = startOf(unit);
    const freeAt = Math.max(view.minute, unit.readyAt) + dispatcher.minutesBetween(unit.at, from);
    const ahead = unfinished.filter(({ id, reached }) => freeAt + dispatcher.minutesBetween(from, id) < reached);
    return ahead.slice(0, 1).map(({ id }) => [stopAt(id)]);
  });
}

/** Lists of people are never complete, so a vehicle that has finished calls once more at a community. */
function withSweep(dispatcher: Dispatcher, rota: Rota, communities: string[]): Rota {
  const { vehicles, places } = dispatcher.conditions;
  const left = [...communities];
  return dispatcher.units.map((unit, index) => {
    const jobs = rota[index] ?? [];
    const nearest = (from: string, among: string[]): string | undefined =>
      among.toSorted((a, b) => dispatcher.minutesBetween(from, a) - dispatcher.minutesBetween(from, b))[0];
    const community = vehicles.has(unit.id) && nearest(jobs.at(-1)?.at(-1)?.to ?? startOf(unit), left);
    const shelter = community && nearest(community, [...places.keys()]);
    if (!shelter) return jobs;
    left.splice(left.indexOf(community), 1);
    return [...jobs, [stopAt(community), stopAt(shelter)]];
  });
}

/** Takes the jobs in turn, each by the first routes on which it works, and drops one that works on none. */
function workable(dispatcher: Dispatcher, forecaster: Forecaster, wanted: Rota): Rota {
  let rota: Rota = wanted.map(() => []);
  const works = (tried: Rota): boolean => forecaster.forecast(dispatcher.planOf(tried)).violations.length === 0;
  for (let turn = 0; wanted.some((jobs) => turn < jobs.length); turn++) {
    for (const [index, jobs] of wanted.entries()) {
      const job = jobs[turn];
      if (!job) continue;
      const ways = Array.from({ length: ROUTES_TRIED }, (_none, route) => job.map((stop) => ({ ...stop, route })));
      rota = ways.map((way) => rota.with(index, [...(rota[index] ?? []), way])).find(works) ?? rota;
    }
  }
  return rota;
}
