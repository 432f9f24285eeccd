import { DOMImplementation, type Element, XMLSerializer } from '@xmldom/xmldom';
import { Refusal } from '../../protocol/refusal.ts';
import type { Archive } from '../../service/process/archive.ts';
import { installationName } from '../../service/process/muster.ts';
import { requireAdvisory } from './read.ts';
import type { StoredAdvisory } from './store.ts';

const CAP = 'urn:oasis:names:tc:emergency:cap:1.2';
const HEADLINE_LENGTH = 160;
const EXERCISE = 'EXERCISE. This comes from a simulation, and Muster has not sent it to anyone.';

type Fields = { [name: string]: string | Fields };

/** The approved text, as it was approved, whatever has happened since. */
export async function exportAdvisory(
  archive: Archive,
  incidentId: string,
  id: string,
  format: 'text' | 'cap',
): Promise<string> {
  const advisory = await requireAdvisory(archive, incidentId, id);
  if (advisory.status !== 'approved') {
    throw new Refusal('conflict', `Advisory ${id} is ${advisory.status}. Only an approved one can be exported.`);
  }
  if (format === 'cap') return capOf(advisory, installationName(archive));
  return `${EXERCISE}\n\n${advisory.revisions.at(-1)?.text}\n\n${approvalOf(advisory)}\n`;
}

function approvalOf({ last, incidentId, stateVersion, audience, revisions }: StoredAdvisory): string {
  // The reason stays in the record: people see every secret, and may repeat one.
  const { overruled } = revisions.at(-1) ?? {};
  const held = overruled ? ` It was held, and ${overruled.by} overruled that in entry ${overruled.seq}.` : '';
  return `For ${audience}. Approved by ${last.by} at ${last.at}: incident ${incidentId}, state version ${stateVersion}, entry ${last.seq}.${held}`;
}

function capOf(advisory: StoredAdvisory, sender: string): string {
  const { incidentId, id, topic, audience, last, revisions } = advisory;
  const { text = '', textHash = '' } = revisions.at(-1) ?? {};
  const document = new DOMImplementation().createDocument(CAP, 'alert');
  const fill = (parent: Element, fields: Fields, indent: string): void => {
    for (const [name, value] of Object.entries(fields)) {
      const child = document.createElementNS(CAP, name);
      if (typeof value === 'string') child.textContent = value.replace(/[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu, ' ');
      else fill(child, value, `${indent}  `);
      parent.appendChild(document.createTextNode(`${indent}  `));
      parent.appendChild(child);
    }
    parent.appendChild(document.createTextNode(indent));
  };
  // The schema fixes the order of these.
  const alert = {
    identifier: encodeURI(`${incidentId}/${id}`),
    sender,
    // CAP allows neither "Z" nor fractions of a second, and writes UTC with a minus.
    sent: `${last.at.slice(0, 19)}-00:00`,
    status: 'Exercise',
    msgType: 'Alert',
    scope: 'Public',
    note: `${EXERCISE} ${approvalOf(advisory)}`,
    incidents: incidentId,
    info: {
      category: topic.category,
      event: topic.event,
      urgency: topic.urgency,
      severity: topic.severity,
      certainty: topic.certainty,
      audience,
      headline: [...(text.split('\n')[0] ?? '')].slice(0, HEADLINE_LENGTH).join(''),
      description: text,
      parameter: { valueName: 'muster:textHash', value: textHash },
      area: { areaDesc: topic.area },
    },
  };
  fill(document.documentElement as Element, alert, '\n');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(document)}\n`;
}
