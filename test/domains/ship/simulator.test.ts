import { describe, expect, it } from 'vitest';
import { breach, control, flareUp, job, orders, Voyage } from './barge.ts';

const codes = ({ violations }) => violations.map(({ code }) => code);
const STAND_BY = orders({});

describe('water', () => {
  it('gathers at the rate of the leak less that of the pump', () => {
    const { metrics } = new Voyage({ minutes: 5 }).hear(breach('hold', 4)).forecast(STAND_BY);
    expect(metrics).toMatchObject({ ingress: 20, peakWater: 5 });
  });

  it('runs through an open door, and is held by a closed one', () => {
    const voyage = new Voyage().hear(breach('hold', 10));
    expect(voyage.forecast(STAND_BY).metrics.flooded).toBe(2);
    expect(voyage.forecast(orders({}, [control('close-door', 'wt')])).metrics.flooded).toBe(1);
  });

  it('stops coming in once a team has walked there and patched the leak', () => {
    const { metrics } = new Voyage().hear(breach('hold', 4)).forecast(orders({ alpha: [job('patch', 'hold')] }));
    // Two minutes of walking and eight of work, in the last of which the leak is stopped.
    expect(metrics.ingress).toBe(4 * 9);
  });
});

describe('fire and smoke', () => {
  const firesAt = (voyage) => voyage.world.aboard.rooms.map(({ fire }) => fire > 0);

  it('spread through an open door, and far more slowly through a closed one', () => {
    const closed = orders({}, [control('close-door', 'wt')]);
    expect(firesAt(new Voyage().hear(flareUp('hold')).until(10))).toEqual([false, true, true]);
    expect(firesAt(new Voyage().hear(flareUp('hold')).commit(closed).until(10))).toEqual([false, false, true]);
  });

  it('reach another deck by a vent, unless it is closed', () => {
    const smokeOnDeck = (...controls) =>
      new Voyage({ vents: [{ id: 'trunk', between: ['hold', 'deck'] }] })
        .hear(flareUp('hold'))
        .commit(orders({}, [control('close-door', 'wt'), ...controls]))
        .until(3).world.aboard.rooms[0].smoke;
    expect(smokeOnDeck()).toBeGreaterThan(300);
    expect(smokeOnDeck(control('close-vent', 'trunk'))).toBe(0);
  });
});

describe('the conflicts', () => {
  it('a hose puts a fire out sooner than an extinguisher, and adds to the water aboard', () => {
    const voyage = new Voyage().hear(flareUp('hold'));
    const [hose, smother] = ['hose', 'smother'].map((way) => voyage.forecast(orders({ alpha: [job(way, 'hold')] })));
    expect(hose.metrics.fireDamage).toBeLessThan(smother.metrics.fireDamage);
    expect([hose.metrics.peakWater > 0, smother.metrics.peakWater]).toEqual([true, 0]);
  });

  it("a closed watertight door cuts a team's route, unless it waits for the team", () => {
    const voyage = new Voyage().hear(breach('hold'));
    const patch = job('patch', 'hold');
    expect(codes(voyage.forecast(orders({ alpha: [patch] }, [control('close-door', 'wt')])))).toEqual(['route-cut']);
    expect(codes(voyage.forecast(orders({ alpha: [patch] }, [control('close-door', 'wt', patch)])))).toEqual([]);
  });

  it('a hose needs the power off, and that stops the pump', () => {
    const hose = { alpha: [job('hose', 'engine-room')] };
    expect(codes(new Voyage().hear(flareUp('engine-room')).forecast(orders(hose)))).toEqual(['live-circuit']);
    const dark = new Voyage({ minutes: 5 }).hear(breach('hold', 4)).forecast(orders({}, [control('isolate', 'main')]));
    expect(dark.metrics).toMatchObject({ peakWater: 20, blackout: 5 });
  });
});

it('counts the people who are left unmustered, with those that only an observation tells of', () => {
  const observations = [{ id: 'shift', agent: 'commander', fact: { kind: 'people', compartment: 'hold', people: 6 } }];
  const voyage = new Voyage({ observations });
  expect(voyage.forecast(STAND_BY).metrics.unmustered).toBe(6);
  expect(voyage.forecast(orders({ bravo: [job('muster', 'hold')] })).metrics.unmustered).toBe(0);
});

it.each([
  ['unknown-team', orders({ zulu: [job('patch', 'hold')] })],
  ['unknown-compartment', orders({ alpha: [job('patch', 'attic')] })],
  ['unknown-control', orders({}, [control('close-door', 'ladder')])],
  ['ordered-twice', orders({ alpha: [job('hose', 'hold')], bravo: [job('smother', 'hold')] })],
  ['unknown-job', orders({}, [control('close-door', 'wt', job('patch', 'hold'))])],
])('names the fault %s', (code, plan) => {
  expect(codes(new Voyage().forecast(plan))).toEqual([code]);
});
