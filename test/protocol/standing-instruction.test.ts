import { describe, expect, test } from 'vitest';
import { table } from '../../domains/table/domain.ts';
import { verifyRecord } from '../../features/records.ts';
import { leastBadFirst } from '../../protocol/least-bad.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { deadlineOf, standingRequest } from '../../protocol/standing-instruction.ts';
import { dataOf, preset, run } from '../domains/incidents.ts';
import { price } from '../domains/table/games.ts';
import { parse, rechain } from './forgery.ts';

const deadlock = (choose, fields = {}) =>
  run(table, preset(table, 'deadlock', { unanswered: { afterSeconds: 60, choose }, ...fields }));
const verify = (text) => verifyRecord(text, { domains: [table] });

describe('least-bad', () => {
  const target = (value, aspiration, floor) => ({
    better: aspiration <= floor ? 'lower' : 'higher',
    value,
    aspiration,
    floor,
  });
  const first = (plans) =>
    leastBadFirst(Object.entries(plans).map(([id, targets]) => ({ id, forecast: { targets } })))[0].id;

  test("measures each miss against the distance from its target's aspiration to its floor", () => {
    // 100 over a range of 1,000 is a tenth, and 1 under a range of 5 is a fifth.
    expect(
      first({ small: [target(1000, 0, 1000), target(4, 10, 5)], large: [target(1100, 0, 1000), target(5, 10, 5)] }),
    ).toBe('large');
  });

  test('goes by the worst miss and not by their sum, and then by the next worst', () => {
    const missing = (...shares) => shares.map((share) => target(10 + 10 * share, 0, 10));
    expect(first({ one: missing(0.5, 0, 0), three: missing(0.4, 0.4, 0.4) })).toBe('three');
    expect(first({ both: missing(0.5, 0.2), one: missing(0, 0.5) })).toBe('one');
  });

  test('can still choose where a target has no such distance', () => {
    expect(first({ far: [target(9, 0, 0)], near: [target(2, 0, 0)] })).toBe('near');
  });
});

test.each([
  // Alternating with full fuel leaves the wings 5 and 15 short, each of a range of 30. No other deal misses by less.
  ['least-bad', 'generator: alternate, fuel: full'],
  ['hold', 'no deal'],
])('an unanswered escalation takes %s in the name of whoever started it, and verifies', async (choose, summary) => {
  const incident = await deadlock(choose);
  expect([incident.situation.head.closed, await incident.leaveUnanswered()]).toEqual([false, true]);
  expect(dataOf(incident, 'escalation.decided')).toMatchObject([{ by: 'muster', standing: true }]);
  expect(dataOf(incident, 'plan.committed')).toMatchObject([
    { basis: 'standing-instruction', acceptedBy: [], summary },
  ]);
  expect(verify(incident.exportRecord())).toMatchObject({ error: null, complete: true, forecasts: 'reproduced' });
});

test("with no floor known, least-bad takes a late offer, and not a party's opening", async () => {
  const incident = await run(table, {
    ...price(11, [6, 6], [true, true]),
    unanswered: { afterSeconds: 0, choose: 'least-bad' },
  });
  await incident.leaveUnanswered();
  expect(Number(incident.situation.commit.plan.choices[0].option)).toBeOneOf([3, 4, 6, 7]);
});

test('an unattended incident follows its instruction too', async () => {
  expect(await (await deadlock('least-bad', { limits: { unattended: true } })).leaveUnanswered()).toBe(true);
});

test('it covers no question, no fault of the simulator and no refused key', async () => {
  const {
    setting,
    escalations: [open],
  } = (await deadlock('hold')).situation;
  const covered = [{}, { subject: 'unit-3' }, { cause: 'fault' }, { fatal: true }].map(
    (change) => deadlineOf(setting.opening, { ...open, ...change }) !== null,
  );
  expect(covered).toEqual([true, false, false, false]);
});

test('the record does not take it before its time', async () => {
  const incident = await deadlock('hold');
  const {
    setting,
    escalations: [open],
  } = incident.situation;
  const request = standingRequest(open, deadlineOf(setting.opening, open));
  await expect(incident.request(request.decision.id, request)).rejects.toThrow('will not take this escalation.decided');
});

test.each([
  ['with no instruction', ({ opened }) => delete opened.data.scenario.unanswered, 'no standing instruction'],
  ['in another name', ({ decided }) => Object.assign(decided.data, { by: 'ana' }), 'not that of ana'],
  ['of another option', ({ decided }) => Object.assign(decided.data, { choice: 'hold' }), 'takes plan-1'],
  ['too early', ({ decided, opened }) => Object.assign(decided, { at: opened.at }), 'still had time'],
  ["passed off as a person's", ({ committed }) => Object.assign(committed.data, { basis: 'human' }), 'basis'],
])('verify catches a standing decision %s', async (_name, forge, problem) => {
  const incident = await deadlock('least-bad');
  await incident.leaveUnanswered();
  const entries = parse(incident.exportRecord());
  const [opened, decided, committed] = ['incident.opened', 'escalation.decided', 'plan.committed'].map((type) =>
    entries.find((entry) => entry.type === type),
  );
  forge({ opened, decided, committed });
  expect(verify(rechain(entries, deriveKeyring('in-process').service)).error?.problem).toContain(problem);
});
