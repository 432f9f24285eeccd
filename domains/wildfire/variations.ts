import type { Die } from '../kit/draws.ts';
import type { Dispatcher, Rota } from './rota.ts';

/** A rota that differs from this one by one small random change. `movable` lists the units that it may touch. */
export function vary(dispatcher: Dispatcher, rota: Rota, movable: number[], die: Die): Rota {
  const next = rota.map((jobs) => [...jobs]);
  const index = movable[die(movable.length)] ?? 0;
  const [unit, jobs] = [dispatcher.units[index], next[index]];
  if (!unit || !jobs) return rota;
  const at = die(jobs.length);
  const job = jobs[at];
  const move = die(10);
  if (!job || move === 0) jobs.splice(die(jobs.length + 1), 0, dispatcher.randomJob(unit, die));
  else if (move === 1) jobs.splice(at, 1);
  else if (move <= 3) jobs[at] = dispatcher.randomJob(unit, die);
  else if (move <= 6) {
    const changed = die(job.length);
    jobs[at] = job.map((stop, place) => {
      if (place !== changed) return stop;
      if (move === 4) return { ...stop, route: stop.route + 1 + die(2) };
      return { ...stop, to: dispatcher.randomPeer(stop.to, die), route: 0 };
    });
  } else {
    const peers = dispatcher.peersFor(unit, job);
    const others = next[peers[die(peers.length)] ?? index] ?? jobs;
    const otherAt = die(others.length);
    const other = others[otherAt];
    if (move === 7 || !other) others.splice(die(others.length + 1), 0, ...jobs.splice(at, 1));
    else if (others === jobs || other.every(({ crew }) => crew === undefined))
      [jobs[at], others[otherAt]] = [other, job];
  }
  return next;
}
