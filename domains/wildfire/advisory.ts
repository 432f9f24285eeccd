import type { Offer } from '../../protocol/domain.ts';
import { describeAlert } from '../kit/alerts.ts';
import type { Notice } from '../kit/notice.ts';
import { conditionsOf } from './conditions.ts';
import { waitingAt } from './figures.ts';
import { placesOf } from './land.ts';
import { HOLD } from './orders.ts';
import type { Plan } from './schema.ts';
import type { WildfireView } from './state.ts';
import { Traffic } from './traffic.ts';
import { blowing } from './wording.ts';

export const advisories: Offer<'advisories', { view: WildfireView; plan: Plan }> = {
  author: 'evacuation',
  audiences: ['residents'],
  notice: residentsNotice,
};

const and = (names: string[]): string => new Intl.ListFormat('en-GB').format(names);

function residentsNotice(view: WildfireView): Notice | null {
  const { site, field, minute, wind } = view;
  const conditions = conditionsOf(view);
  const nameOf = (id: string): string => [...placesOf(site), ...site.roads].find((one) => one.id === id)?.name ?? id;
  const waiting = site.communities.map(({ id }) => id).filter((id) => waitingAt(conditions, field, id) > 0);
  if (waiting.length === 0) return null;

  // The plan's orders are already the units' own, so holding runs them to the end.
  const ahead = new Traffic(conditions, HOLD, site.minutes).field;
  const shelters = [...new Set(ahead.arrivals.slice(field.arrivals.length).map(({ place }) => nameOf(place)))];
  const closed = site.roads.filter((road) => !conditions.openRoads.has(road)).map(({ id }) => nameOf(id));
  const ride = (community: string): string => {
    const first = ahead.pickups.slice(field.pickups.length).find(({ place }) => place === community);
    if (!first) return `No ride from ${nameOf(community)} is planned yet.`;
    const short = waitingAt(conditions, ahead, community) > 0 ? ' The planned rides will not take everyone.' : '';
    return `The next ride from ${nameOf(community)} is expected to leave in about ${Math.max(1, first.minute - minute)} minutes.${short}`;
  };
  const area = and(waiting.map(nameOf));
  return {
    topic: {
      event: 'Wildfire',
      category: 'Fire',
      urgency: 'Immediate',
      severity: 'Severe',
      certainty: 'Observed',
      area,
    },
    headline: `Wildfire: prepare to leave ${area}`,
    facts: [
      `A wildfire is burning nearby, and the wind blows ${blowing(wind)}.`,
      ...(view.alerts ?? []).map(describeAlert),
      ...waiting.map(ride),
    ],
    instructions: [
      'If you need a ride, be ready to leave now.',
      ...(shelters.length > 0 ? [`Rides go to ${and(shelters)}.`] : []),
      ...(closed.length > 0 ? [`Do not use ${and(closed)}.`] : []),
    ],
    unverified: [],
  };
}
