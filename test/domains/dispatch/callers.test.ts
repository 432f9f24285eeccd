import { expect, it } from 'vitest';
import { dispatch } from '../../../domains/dispatch/domain.ts';
import { readReport } from '../../../domains/kit/reports/reading.ts';
import { preset, run } from '../incidents.ts';

const town = preset(dispatch, 'honest', { demand: undefined, script: [] });

function says(atSeconds, reporter, text, more = {}) {
  const reading = readReport(dispatch.reports.vocabulary(town), text);
  return {
    atSeconds,
    evidence: dispatch.reports.evidence(town, { id: reporter, reporter, text, ...reading, ...more }),
  };
}

async function after(...script) {
  const { situation } = await run(dispatch, dispatch.scenarioSchema.parse({ ...town, script }));
  const feed = situation.world.reported.map(({ topic, place, state }) => `${topic}, ${place}: ${state}`);
  return { feed, ...situation.outcome };
}

it('two callers about one crash make one call', async () => {
  expect(
    await after(says(0, 'first', 'A car has crashed on Quay Street'), says(30, 'second', 'Accident in quay street!')),
  ).toMatchObject({ feed: ['collision, Quay Street: corroborated'], calls: 1, served: 1 });
});

it('a caller who denies it turns no unit back', async () => {
  expect(
    await after(says(0, 'first', 'Flames on Salt Street'), says(30, 'second', 'There is no fire on Salt Street')),
  ).toMatchObject({ feed: ['house-fire, Salt Street: contradicted'], calls: 1, served: 1 });
});

it('the same words make a new call once the first has closed, and "not breathing" denies nothing', async () => {
  const words = 'A man on Salt Street is not breathing';
  expect(await after(says(0, 'first', words), says(3_000, 'second', words))).toMatchObject({ calls: 2, served: 2 });
});

it('the first word that somebody is hurt calls for an ambulance', () => {
  const fight = (reporter, hurt) => says(0, reporter, 'A fight on Salt Street', { hurt }).evidence;
  const needsAfter = (...reports) =>
    reports
      .reduce((world, report) => dispatch.applyEvidence(world, report).world, dispatch.open(town, 1))
      .calls.map(({ severity, needs }) => `${severity} ${needs.map(({ kind }) => kind)}`);
  expect(needsAfter(fight('a', true), fight('b', true))).toEqual(['urgent ambulance,police']);
  expect(needsAfter(fight('a', false), fight('b', true), fight('c', true))).toEqual([
    'routine police',
    'urgent ambulance',
  ]);
});
