import { beforeAll, describe, expect, it } from 'vitest';
import { ship } from '../../../domains/ship/domain.ts';
import { generateScenario } from '../../../domains/ship/generate.ts';
import { wordingOf } from '../../../features/advisories/entries.ts';
import { noticeFor } from '../../../features/advisories/notice.ts';
import { InProcessIncident } from '../../../service/in-process/incident.ts';
import { dataOf, messagesOf, preset, run, viewOf } from '../incidents.ts';
import { BARGE, breach, flareUp, report, sensor, Voyage } from './barge.ts';

const VOTERS = ['flood-analyst', 'fire-analyst', 'response-planner', 'commander'];

describe('flood-and-fire', () => {
  let incident;
  beforeAll(async () => {
    incident = await run(ship, preset(ship, 'flood-and-fire'));
  });

  it('is agreed by all four voters, while the two advisers have no vote', () => {
    expect(dataOf(incident, 'round.started')[0]).toMatchObject({
      rule: 'unanimous',
      voters: VOTERS.map((id) => ({ id, weight: 1 })),
      advisers: ['verification', 'public-information'],
    });
    for (const { acceptedBy } of dataOf(incident, 'plan.committed'))
      expect(acceptedBy.toSorted()).toEqual(VOTERS.toSorted());
    expect(incident.situation.outcome).toMatchObject({ unmustered: 0 });
  });

  it('loses no round to the chattering sensor or the repeated report', () => {
    const noted = dataOf(incident, 'evidence.noted').map(({ evidence }) => evidence.id);
    expect(noted).toEqual(expect.arrayContaining(['smoke-2', 'smoke-3', 'smoke-4', 'oiler-again']));
    expect(dataOf(incident, 'round.ended')[0].outcome).toBe('committed');
  });

  it('fights the fire that was denied, since the verification agent shows its footage', () => {
    const shown = messagesOf(incident).filter(({ from, kind }) => from === 'verification' && kind === 'SHARE_EVIDENCE');
    expect(shown.map(({ text }) => text).join()).toMatch(/fire in generator-room.*denial is wrong/);
    expect(dataOf(incident, 'plan.committed')[0].summary).toMatch(/(hose|smother) generator-room/);
  });
});

it('the commander cannot overrule an analyst whose floor no plan meets', async () => {
  const targets = { ingress: { aspiration: 0, floor: 0 } };
  const script = [{ atSeconds: 0, evidence: breach('hold') }];
  const incident = await run(ship, ship.scenarioSchema.parse({ ...BARGE, targets, script }));
  expect(dataOf(incident, 'plan.committed')).toEqual([]);
  expect(incident.situation.escalations).toHaveLength(1);
});

it('a generated ship depends on its seed alone', () => {
  expect(generateScenario(3)).toEqual(generateScenario(3));
  expect(generateScenario(3).compartments).not.toEqual(generateScenario(4).compartments);
});

describe('a notice', () => {
  const noticeOn = ({ world }, audience) =>
    ship.advisories.notice(
      viewOf(ship, world, () => false),
      ship.hold(),
      audience,
    );

  it('tells what is known from what has only been reported', () => {
    const notice = noticeOn(
      new Voyage().hear(breach('hold'), report('Cook', 'Smoke in the engine room')),
      'passengers',
    );
    expect(wordingOf(notice)).toMatch(/^Flooding on board.*flooding in the hold\. .*unverified report of smoke/s);
    expect(notice.unverified).toEqual(['smoke in the engine room']);
  });

  it('has every hazard of the preset in the state that Reports gives it, and says where the water is going', async () => {
    const incident = new InProcessIncident({ domain: ship, scenario: preset(ship, 'flood-and-fire') });
    await incident.run(() => dataOf(incident, 'plan.committed').length === 2);
    expect(noticeFor(incident.situation, 'passengers')).toMatchObject({
      facts: [
        'There is flooding in the engine room.',
        'There is an unverified report of flooding in the generator room.',
        'There is an unverified report of smoke in the generator room.',
        'There is an unverified report of flooding in the forward hold.',
        'Flooding may spread to the laundry within 10 minutes.',
        'The fire reported in the generator room is out.',
      ],
      unverified: ['flooding in the generator room', 'smoke in the generator room', 'flooding in the forward hold'],
    });
  });

  it('says that a report has been denied, and does not play down a fire that only a sensor has reported', () => {
    const denied = new Voyage().hear(report('Cook', 'Smoke in the hold'), report('Mate', 'No smoke in the hold'));
    expect(noticeOn(denied, 'crew').facts[0]).toBe(
      'There is an unverified report of smoke in the hold, which has been denied.',
    );
    const { topic } = noticeOn(new Voyage().hear(flareUp('hold'), sensor('thermal', 'hold')), 'passengers');
    expect(topic).toMatchObject({ event: 'Fire reported on board', severity: 'Severe', certainty: 'Likely' });
  });

  it('is not made when nothing is wrong', () => {
    expect(noticeOn(new Voyage(), 'crew')).toBeNull();
  });
});
