import type { Offer } from '../../protocol/domain.ts';
import { describeAlert } from '../kit/alerts.ts';
import type { Notice } from '../kit/notice.ts';
import { isOpen } from '../kit/tasks.ts';
import { conditionsOf } from './conditions.ts';
import { THICK_SMOKE } from './physics.ts';
import { HAZARDS, type Hazard, type Plan } from './schema.ts';
import { at, GAUGE, type ShipView } from './state.ts';
import { nameOf } from './vocabulary.ts';
import { describeOrder } from './wording.ts';

export const advisories: Offer<'advisories', { view: ShipView; plan: Plan }> = {
  author: 'public-information',
  audiences: ['crew', 'passengers'],
  notice: (view, _plan, audience) => noticeOf(view, audience),
};

interface Danger {
  hazard: Hazard;
  place: string;
  confirmed: boolean;
}

const and = (names: string[]): string => new Intl.ListFormat('en-GB').format([...new Set(names)]);

function placeName({ site }: ShipView, id: string): string {
  const { name } = site.compartments.find((place) => place.id === id) ?? {};
  return name ?? `the ${nameOf({ id }).toLowerCase()}`;
}

/** What is known to be there, and every report that is still in doubt, even one that somebody has denied. */
function dangersOn(view: ShipView): Danger[] {
  const { start, doubts } = conditionsOf(view);
  return HAZARDS.flatMap((hazard) =>
    view.site.compartments.flatMap(({ id }, room) => {
      const doubted = doubts.some((doubt) => doubt.hazard === hazard && doubt.compartment === id);
      const shows = at(start.rooms, room)[GAUGE[hazard]] >= (hazard === 'smoke' ? THICK_SMOKE : 1);
      return doubted || shows ? { hazard, place: placeName(view, id), confirmed: !doubted } : [];
    }),
  );
}

function noticeOf(view: ShipView, audience: string): Notice | null {
  const dangers = dangersOn(view);
  if (dangers.length === 0) return null;
  const known = dangers.filter(({ confirmed }) => confirmed);
  const doubted = dangers.filter(({ confirmed }) => !confirmed);
  const hazards = and(known.map(({ hazard }) => hazard));
  const event = hazards ? hazards.replace(/^./, (first) => first.toUpperCase()) : 'Unconfirmed alarm';
  const area = and(dangers.map(({ place }) => place));
  const placesWith = (hazard: Hazard): string[] => known.flatMap((one) => (one.hazard === hazard ? one.place : []));
  return {
    topic: {
      event: `${event} on board`,
      category: known.some(({ hazard }) => hazard === 'fire') ? 'Fire' : 'Safety',
      urgency: 'Immediate',
      severity: hazards ? 'Severe' : 'Moderate',
      certainty: hazards ? 'Observed' : 'Possible',
      area,
    },
    headline: `${event} on board: notice to ${audience}`,
    facts: [
      ...HAZARDS.filter((hazard) => placesWith(hazard).length > 0).map(
        (hazard) => `There is ${hazard} in ${and(placesWith(hazard))}.`,
      ),
      ...doubted.map(({ hazard, place }) => `There is an unverified report of ${hazard} in ${place}.`),
      ...(view.alerts ?? []).map(describeAlert),
      ...(audience === 'crew' ? workOf(view) : []),
    ],
    instructions:
      audience === 'crew'
        ? [`Unless it is your task, keep out of ${area}.`, 'Report any change to the bridge.']
        : [
            `Keep away from ${area}.`,
            `Follow the crew's directions to ${placeName(view, view.site.musterStation)}.`,
            'Do not open closed doors.',
          ],
    unverified: doubted.map(({ hazard, place }) => `${hazard} in ${place}`),
  };
}

/** What each team has next. The board has the rest. */
function workOf({ tasks, site }: ShipView): string[] {
  return site.teams.flatMap(({ id }) => {
    const next = tasks.find((task) => isOpen(task) && task.team === id);
    return next ? `Under the agreed plan, the next task of team ${id} is to ${describeOrder(next)}.` : [];
  });
}
