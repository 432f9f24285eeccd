import type { Place } from '../kit/geometry.ts';
import { mergeReport, REPORT_LIMITS } from '../kit/reports/events.ts';
import type { ReportReader } from '../kit/reports/reader.ts';
import type { Term } from '../kit/reports/vocabulary.ts';
import { CALL_TYPES } from './call-types.ts';
import { takeCall } from './calls.ts';
import { waysOf } from './geojson.ts';
import type { DispatchScenario } from './scenario.ts';
import type { DispatchEvidence, EvidenceOf } from './schema.ts';
import type { DispatchWorld } from './state.ts';
import type { DispatchView } from './view.ts';
import { CALL_IDIOMS, CALL_TOPICS } from './vocabulary.ts';

type CallerReport = EvidenceOf<'caller-report'>;

/**
 * Opens a call, and gives null, unless the words are about one that is still open. No caller is proof, so a denial
 * shows in the feed and turns no unit back. The first word that somebody is hurt calls for an ambulance.
 */
export function hearCaller(draft: DispatchWorld, report: CallerReport): string | null {
  const { id, from, text, topic, place, present, hurt, at } = report;
  const open = new Map(draft.calls.filter(({ closed }) => !closed).map((call) => [call.evidenceId, call.id]));
  const wasHurt = draft.reported.some(
    (known) =>
      open.has(known.id) &&
      known.topic === topic &&
      known.place === place &&
      known.sources.some((source) => source.hurt),
  );
  const { events, event } = mergeReport(
    draft.reported.filter((known) => open.has(known.id)),
    {
      name: from,
      kind: 'person',
      text,
      topic,
      place,
      present,
      reportId: id,
      atSeconds: draft.seconds,
      ...(hurt !== undefined && { hurt }),
    },
  );
  draft.reported = [...draft.reported.filter((known) => !open.has(known.id)), ...events].slice(-REPORT_LIMITS.events);
  if (!event) return 'No open call is about what it denies.';
  const { label, severity, needs } = CALL_TYPES[topic];
  const call = { id, kind: 'call', label, severity, needs, at, caller: from } as const;
  const lacksAmbulance =
    present && hurt && !wasHurt && !needs.includes('ambulance') && draft.units.some(({ kind }) => kind === 'ambulance');
  if (event.id !== id && !lacksAmbulance) return `It is about ${open.get(event.id)}, which is open already.`;
  const urgent = {
    ...call,
    severity: severity === 'routine' ? 'urgent' : severity,
    label: `${label}, somebody hurt`,
  } as const;
  takeCall(
    draft,
    lacksAmbulance ? { ...urgent, needs: event.id === id ? [...needs, 'ambulance'] : ['ambulance'] } : call,
  );
  return null;
}

/** A street stands for its middle point. The bases serve where there is no map. */
function placesOf({ streets, units }: DispatchScenario): (Term & { at: Place })[] {
  const points = new Map<string, [number, number][]>();
  for (const { name, line } of streets ? waysOf(streets) : []) {
    if (name !== '') points.set(name, [...(points.get(name) ?? []), ...line]);
  }
  const named = [...points].map(([name, line]) => {
    const [lon = 0, lat = 0] = line[line.length >> 1] ?? [];
    return { id: name, label: name, at: { lat, lon } };
  });
  return [
    ...named.sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id)),
    ...units.map(({ id, base }) => ({ id: `${id} base`, label: `Base of ${id}`, at: base })),
  ];
}

export const callerDesk: ReportReader<{
  scenario: DispatchScenario;
  world: DispatchWorld;
  view: DispatchView;
  evidence: DispatchEvidence;
}> = {
  vocabulary: (scenario) => ({ topics: CALL_TOPICS, places: placesOf(scenario), idioms: CALL_IDIOMS }),
  evidence(scenario, { id, reporter, text, topic, place, present, hurt }) {
    const { at } = placesOf(scenario).find((known) => known.id === place) as { at: Place };
    return {
      id,
      kind: 'caller-report',
      from: reporter,
      text,
      topic: topic as CallerReport['topic'],
      place,
      at,
      present,
      ...(hurt !== undefined && { hurt }),
    };
  },
  events: ({ reported }) => reported,
};
