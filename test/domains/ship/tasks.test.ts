import { describe, expect, it } from 'vitest';
import { ship } from '../../../domains/ship/domain.ts';
import { breach, control, flareUp, job, orders, status, Voyage } from './barge.ts';

const [PATCH, HOSE] = [job('patch', 'hold'), job('hose', 'engine-room')];
const PLAN = orders({ alpha: [HOSE, PATCH] }, [control('isolate', 'main'), control('restore', 'main', HOSE)]);
const underWay = () => new Voyage().hear(breach('hold'), flareUp('engine-room')).commit(PLAN);

describe('a committed plan', () => {
  it('becomes tasks in the order of work, each with its priority and what it waits for', () => {
    expect(ship.tasks(underWay().world)).toMatchObject([
      { id: 'isolate-main', assignee: 'bridge', priority: 'urgent', after: [] },
      { id: 'hose-engine-room', assignee: 'alpha', priority: 'urgent', after: ['isolate-main'] },
      { id: 'restore-main', assignee: 'bridge', priority: 'high', after: ['hose-engine-room'] },
      { id: 'patch-hold', assignee: 'alpha', priority: 'urgent', after: ['hose-engine-room'] },
    ]);
  });

  it('keeps finished work when it is renegotiated, and repeats none', () => {
    const voyage = underWay().until(6).commit(PLAN);
    expect(voyage.board).toEqual([
      'isolate-main bridge done',
      'hose-engine-room alpha done',
      'restore-main bridge done',
      'patch-hold alpha in-progress',
    ]);
  });

  it('asks for the same work again only after new damage', () => {
    const voyage = underWay().until(16).hear(breach('hold', 6));
    voyage.commit(orders({ bravo: [PATCH] }));
    expect(voyage.board.slice(-2)).toEqual(['patch-hold alpha done', 'patch-hold.2 bravo pending']);
  });
});

describe("an operator's update", () => {
  it('is only noted when it is progress, and work that is done has its effect', () => {
    const voyage = underWay().hear(status('patch-hold', 'in-progress'), status('patch-hold', 'done'));
    expect(voyage.results.slice(2)).toEqual(['noted', 'noted']);
    expect(voyage.forecast(ship.hold()).metrics.ingress).toBe(0);
  });

  it('bumps the state when it blocks a task, which then needs other hands', () => {
    const voyage = underWay().hear(status('patch-hold', 'blocked', 'No shoring timber.'));
    expect(voyage.results.at(-1)).toBe('bumped');
    expect(voyage.forecast(PLAN).violations).toMatchObject([{ code: 'task-blocked' }]);
    const relieved = orders({ alpha: [HOSE], bravo: [PATCH] }, PLAN.controls);
    expect(voyage.forecast(relieved).violations).toEqual([]);
    expect(voyage.commit(relieved).board).toEqual(
      expect.arrayContaining(['patch-hold alpha blocked', 'patch-hold.2 bravo pending']),
    );
  });

  it.each([
    [[status('patch-attic', 'done')], 'There is no task'],
    [[status('patch-hold', 'blocked')], 'what blocks'],
    [[status('patch-hold', 'done'), status('patch-hold', 'pending')], 'stays done'],
  ])('is refused with the reason (%#)', (updates, reason) => {
    const voyage = underWay().hear(...updates);
    expect([voyage.results.at(-1), voyage.reason]).toEqual(['rejected', expect.stringContaining(reason)]);
  });
});
