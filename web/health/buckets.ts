import type { Health, SpanFilter } from '../../api/types.ts';
import { spansLink } from '../data/links.ts';
import type { Bar } from '../ui/bars.tsx';
import { moment } from '../ui/format.ts';

/** A bar for each bucket, which leads to the spans of that bucket alone. */
export function barsOf<Point>(
  { buckets, bucketSeconds }: Health,
  { points, spans }: { points: Point[]; spans: SpanFilter },
  draw: (point: Point) => Omit<Bar, 'href'>,
): Bar[] {
  return points.map((point, index) => {
    const from = buckets[index] ?? '';
    const to = new Date(Date.parse(from) + bucketSeconds * 1_000).toISOString();
    const { title, ...heights } = draw(point);
    return { ...heights, title: `${moment(from)}\n${title}`, href: spansLink({ ...spans, from, to }) };
  });
}
