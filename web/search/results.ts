import { ClipboardList, ListTree, type LucideIcon, Megaphone, Radio, Siren, Workflow } from 'lucide-react';
import type { Match } from '../../api/types.ts';
import { incidentLink, traceLink } from '../data/links.ts';
import { capital } from '../ui/format.ts';

export interface Result {
  href: string;
  label: string;
  icon: LucideIcon;
  kind: string;
  id: string;
}

function placeOf({ kind, id, incidentId, seq, round, traceId }: Match): [LucideIcon, string] {
  const incident = incidentId ?? id;
  switch (kind) {
    case 'incident':
      return [Siren, incidentLink(incident)];
    case 'workflow':
      return [Workflow, incidentLink(incident, { tab: 'workflow', round })];
    case 'evidence':
      return [Radio, incidentLink(incident, { tab: 'timeline', entry: seq })];
    case 'advisory':
      return [Megaphone, incidentLink(incident, { tab: 'advisories' })];
    case 'plan':
      return [ClipboardList, incidentLink(incident, { tab: 'timeline', entry: seq })];
    case 'trace':
      return [ListTree, traceLink(id)];
    case 'span':
      return [ListTree, traceLink(traceId ?? '', id)];
  }
}

export function resultOf(match: Match): Result {
  const [icon, href] = placeOf(match);
  const label = match.forkedFrom ? `Fork of ${match.forkedFrom}: ${match.label}` : match.label;
  return { href, icon, label, kind: capital(match.kind), id: match.id };
}
