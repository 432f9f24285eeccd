import { z } from 'zod';

export const REPORT_LIMITS = {
  textLength: 500,
  reporterLength: 80,
  /** A report joins an event that was last reported no longer ago than this. */
  windowSeconds: 600,
  events: 200,
  sourcesPerEvent: 20,
} as const;

/** A sensor that has gone on or off this often is shown as chattering. */
const CHATTER_FLIPS = 3;

const sourceSchema = z.object({
  name: z.string(),
  kind: z.enum(['sensor', 'person', 'check']).describe('A check is somebody who went to look, or a camera.'),
  present: z.boolean().describe('Whether it says that the event is so.'),
  text: z.string().describe('Its words when it last took a side.'),
  hurt: z.boolean().optional().describe('Whether anybody is hurt, if it has said.'),
  reportId: z.string().describe('The id of the evidence with those words.'),
  atSeconds: z.int(),
  reports: z.int().describe('How often it has reported.'),
  flips: z.int().describe('How often it has said the opposite of its report before.'),
  lastPresent: z.boolean(),
  chattering: z.boolean(),
});

export const reportedEventSchema = z.object({
  id: z.string().describe('The id of its first report.'),
  topic: z.string(),
  place: z.string(),
  firstSeconds: z.int(),
  lastSeconds: z.int(),
  state: z.enum(['unverified', 'corroborated', 'contradicted']),
  sources: z.array(sourceSchema).describe('In the order in which they last took a side.'),
});

export type Source = z.infer<typeof sourceSchema>;
export type ReportedEvent = z.infer<typeof reportedEventSchema>;

/** One source's word on one topic at one place. */
export interface Sighting
  extends Pick<Source, 'name' | 'kind' | 'present' | 'text' | 'hurt' | 'reportId' | 'atSeconds'> {
  topic: string;
  place: string;
}

interface Merger {
  events: ReportedEvent[];
  /** Null for a denial of something that nobody has reported, which is not kept. */
  event: ReportedEvent | null;
  /** Whether a source took a side, as against saying again what it had said. */
  fresh: boolean;
}

/** Adds a report to the event that it is about, or starts one. With `anew`, the last such event is known to be over. */
export function mergeReport(events: ReportedEvent[], sighting: Sighting, { anew = false } = {}): Merger {
  const { topic, place, ...word } = sighting;
  const isSame = ({ name, kind }: Source): boolean =>
    kind === word.kind && name.trim().toLowerCase() === word.name.trim().toLowerCase();
  const latest = events.findLast((event) => event.topic === topic && event.place === place);
  // A check answers the last report however old it is, and a sensor that is still going off tells of nothing new.
  const joins =
    latest &&
    !anew &&
    (word.atSeconds - latest.lastSeconds <= REPORT_LIMITS.windowSeconds ||
      word.kind === 'check' ||
      !word.present ||
      (word.kind === 'sensor' && latest.sources.some(isSame)));
  if (!joins && !word.present) return { events, event: null, fresh: false };

  const known = joins ? latest.sources : [];
  const earlier = known.find(isSame);
  const flips = earlier ? earlier.flips + Number(earlier.lastPresent !== word.present) : 0;
  const counts = {
    reports: (earlier?.reports ?? 0) + 1,
    flips,
    lastPresent: word.present,
    chattering: word.kind === 'sensor' && flips >= CHATTER_FLIPS,
  };
  // An alarm latches, as on a real panel: the sensor's falling silent does not take it back.
  const repeats = earlier && (earlier.present === word.present || (word.kind === 'sensor' && earlier.present));
  const sources = repeats
    ? known.map((source) => (source === earlier ? { ...source, ...counts, ...(word.hurt && { hurt: true }) } : source))
    : [...known.filter((source) => source !== earlier), { ...word, ...counts }].slice(-REPORT_LIMITS.sourcesPerEvent);

  const opening = joins ? latest : { id: word.reportId, topic, place, firstSeconds: word.atSeconds };
  const event = { ...opening, lastSeconds: word.atSeconds, state: stateOf(sources), sources };
  const merged = joins ? events.map((other) => (other === latest ? event : other)) : [...events, event];
  return { events: merged.slice(-REPORT_LIMITS.events), event, fresh: !repeats };
}

/** A check settles what was said before it. Otherwise each source counts once, and a check twice. */
function stateOf(sources: Source[]): ReportedEvent['state'] {
  const last = sources.at(-1);
  if (last?.kind === 'check') return last.present ? 'corroborated' : 'contradicted';
  const weight = (present: boolean): number =>
    sources.reduce((sum, source) => sum + (source.present === present ? 1 + Number(source.kind === 'check') : 0), 0);
  if (weight(false) >= weight(true)) return 'contradicted';
  return weight(true) >= 2 ? 'corroborated' : 'unverified';
}
