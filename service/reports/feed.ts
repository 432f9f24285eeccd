import { labelOf } from '../../domains/kit/reports/vocabulary.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import type { FeedEvent } from '../shapes/reports.ts';

export function feedOf({ domain, scenario }: Setting, world: unknown, shared: unknown): FeedEvent[] | null {
  if (!domain.reports) return null;
  const events = domain.reports.events(world, shared);
  if (events.length === 0) return [];
  const { topics, places } = domain.reports.vocabulary(scenario);
  return events.map((event) => ({
    ...event,
    title: `${labelOf(topics, event.topic)} · ${labelOf(places, event.place)}`,
  }));
}
