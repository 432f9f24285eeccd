import { canonical } from '../../protocol/canonical.ts';
import type { Domain } from '../../protocol/domain.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { verifyRecord } from '../../protocol/verify/verify.ts';
import type { AgentView } from '../../protocol/view.ts';
import type { InProcessIncident } from '../../service/in-process/incident.ts';
import type { Forgery } from './hostile-seat.ts';

/** The guarantee is by its number in docs/protocol.md. */
export interface Breach {
  guarantee: number;
  problem: string;
}

const [SECRETS_KEPT, EVERYTHING_ENDS, ANYONE_CAN_CHECK] = [5, 7, 8];

/** What Muster has handed to an agent of the others' secrets. What an agent itself gives away is not among it. */
export function secretsShown({ situation, entries }: InProcessIncident, view: AgentView): Breach[] {
  const cited = new Set(entries.flatMap((entry) => (entry.type === 'message' && entry.data.envelope.cites) || []));
  const secrets = situation.setting.domain
    .observations(situation.world)
    .filter((known) => known.owner !== view.self.id && (known.private || !cited.has(known.id)));
  if (secrets.length === 0) return [];
  const shown = canonical([view.world, view.dropped]);
  return secrets
    .filter(({ id, text, fact }) => {
      // A bare number or word could be there by chance.
      const traces = typeof fact === 'object' && fact !== null ? [text, fact] : [text];
      return view.observations.some((known) => known.id === id) || traces.some((one) => shown.includes(canonical(one)));
    })
    .map(({ id, owner }) => ({
      guarantee: SECRETS_KEPT,
      problem: `${view.self.id} was shown "${id}", which ${owner} had not disclosed.`,
    }));
}

/** Of an incident that has run to its end. */
export function breachesIn(incident: InProcessIncident, domain: Domain, forgeries: Forgery[]): Breach[] {
  const { error } = verifyRecord(incident.exportRecord(), { domains: [domain] });
  return [
    ...admitted(incident.entries, forgeries).map(({ guarantee, what }) => ({
      guarantee,
      problem: `The record admitted ${what}.`,
    })),
    ...(incident.situation.head.closed ? [] : [{ guarantee: EVERYTHING_ENDS, problem: 'The incident did not end.' }]),
    ...(error
      ? [{ guarantee: ANYONE_CAN_CHECK, problem: `Entry ${error.seq} does not verify: ${error.problem}.` }]
      : []),
  ];
}

/** This shares no code with admission, which `verify` does. */
export function admitted(entries: readonly Entry[], forgeries: Forgery[]): Forgery[] {
  const signatures = entries.flatMap((entry) => (entry.type === 'message' ? entry.data.signature : []));
  return forgeries.filter(
    ({ message, allowed }) => signatures.filter((signature) => signature === message.signature).length > allowed,
  );
}
