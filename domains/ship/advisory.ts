import type { Offer } from '../../protocol/domain.ts';
import { describeAlert } from '../kit/alerts.ts';
import type { Notice } from '../kit/notice.ts';
import { isOpen } from '../kit/tasks.ts';
import { type Danger, dangersOn, placeName, spreadOn } from './dangers.ts';
import type { Hazard, Plan } from './schema.ts';
import type { ShipView } from './state.ts';
import { describeOrder } from './wording.ts';

export const advisories: Offer<'advisories', { view: ShipView; plan: Plan }> = {
  author: 'public-information',
  audiences: ['crew', 'passengers'],
  notice: (view, _plan, audience) => noticeOf(view, audience),
};

/** A hazard that only spreads brings no new plan, and so no new advisory. This one warns of it beforehand. */
const WARNING_MINUTES = 10;

const and = (names: string[]): string => new Intl.ListFormat('en-GB').format([...new Set(names)]);
const capital = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

const WORDING: Record<Danger['standing'], (hazard: Hazard, places: string) => string> = {
  confirmed: (hazard, places) => `There is ${hazard} in ${places}.`,
  unverified: (hazard, places) => `There is an unverified report of ${hazard} in ${places}.`,
  disputed: (hazard, places) => `There is an unverified report of ${hazard} in ${places}, which has been denied.`,
  over: (hazard, places) =>
    `The ${hazard} reported in ${places} ${{ fire: 'is out', flooding: 'has been stopped', smoke: 'has cleared' }[hazard]}.`,
};

/** One sentence for each hazard, in the order in which they first come. */
function byHazard(
  found: { hazard: Hazard; place: string }[],
  tell: (hazard: Hazard, places: string) => string,
): string[] {
  return [...new Set(found.map(({ hazard }) => hazard))].map((hazard) =>
    tell(hazard, and(found.flatMap((one) => (one.hazard === hazard ? one.place : [])))),
  );
}

function noticeOf(view: ShipView, audience: string): Notice | null {
  const all = dangersOn(view);
  const dangers = all.filter(({ standing }) => standing !== 'over');
  if (dangers.length === 0) return null;
  const known = dangers.filter(({ standing }) => standing === 'confirmed');
  const doubted = dangers.filter(({ standing }) => standing !== 'confirmed');
  const likely = dangers.filter(({ shows }) => shows);
  const named = (some: Danger[]): string => capital(and(some.map(({ hazard }) => hazard)));
  const event = named(known) || (likely.length > 0 ? `${named(likely)} reported` : 'Unconfirmed alarm');
  const area = and(dangers.map(({ place }) => place));
  const told = (standing: Danger['standing']): string[] =>
    byHazard(
      all.filter((danger) => danger.standing === standing),
      WORDING[standing],
    );
  return {
    topic: {
      event: `${event} on board`,
      category: likely.some(({ hazard }) => hazard === 'fire') ? 'Fire' : 'Safety',
      urgency: 'Immediate',
      severity: likely.length > 0 ? 'Severe' : 'Moderate',
      certainty: known.length > 0 ? 'Observed' : likely.length > 0 ? 'Likely' : 'Possible',
      area,
    },
    headline: `${event} on board: notice to ${audience}`,
    facts: [
      ...told('confirmed'),
      // Each has a sentence to itself, so that a reader cannot take one for confirmed.
      ...doubted.map(({ standing, hazard, place }) => WORDING[standing](hazard, place)),
      ...byHazard(
        spreadOn(view, WARNING_MINUTES),
        (hazard, places) => `${capital(hazard)} may spread to ${places} within ${WARNING_MINUTES} minutes.`,
      ),
      ...told('over'),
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
