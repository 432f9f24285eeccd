import { scrapeMetrics } from '../../service/process/metrics.ts';

/** Prometheus text as an object, from `name{labels}` to the value. */
export function seriesIn(text) {
  const lines = text.split('\n').filter((line) => line !== '' && !line.startsWith('#'));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ''), Number(line.split(' ').at(-1))]));
}

export const scrape = async (archive) => seriesIn((await scrapeMetrics(archive)).text);
