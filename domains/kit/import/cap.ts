import type { Element } from '@xmldom/xmldom';
import { childrenOf, parseXml } from '../../../files/xml.ts';
import { hashOf } from '../../../protocol/canonical.ts';
import { describeIssues } from '../../../protocol/message.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { ALERT_LIMITS, type Alert, alertSchema } from '../alerts.ts';
import { shapesOf, type WrittenArea } from './cap-shapes.ts';

export const CAP_LIMITS = { fileBytes: 4 * 1024 * 1024, alerts: 500, depth: 32 } as const;

/** CAP takes an `info` that names no language for this one. */
const DEFAULT_LANGUAGE = 'en-US';

const { status, msgType, urgency, severity, certainty } = alertSchema.shape;

interface ImportedAlerts {
  evidence: Alert[];
  skipped: { line: number; reason: string }[];
}

/** Reads one CAP alert, or a feed or envelope that holds several. `file` is only named in messages. */
export function importCap(text: string, file: string, language = 'en'): ImportedAlerts {
  const alerts = alertsWithin(parseXml(text, file), CAP_LIMITS.depth);
  if (alerts.length === 0) {
    throw new Refusal(
      'invalid',
      `${file}: has no <alert>. If it is a feed of links, import the files that it links to.`,
    );
  }
  if (alerts.length > CAP_LIMITS.alerts) {
    throw new Refusal('invalid', `${file}: has ${alerts.length} alerts, and the limit is ${CAP_LIMITS.alerts}.`);
  }
  const imported: ImportedAlerts = { evidence: [], skipped: [] };
  for (const alert of alerts) {
    const parsed = alertSchema.safeParse(fieldsOf(alert, language));
    const line = alert.lineNumber ?? 1;
    if (!parsed.success) imported.skipped.push({ line, reason: describeIssues(parsed.error) });
    else if (imported.evidence.some(({ id }) => id === parsed.data.id)) {
      imported.skipped.push({ line, reason: 'repeats an earlier alert' });
    } else imported.evidence.push(parsed.data);
  }
  const [first] = imported.skipped;
  if (first && imported.evidence.length === 0) throw new Refusal('invalid', `${file}:${first.line}: ${first.reason}`);
  return imported;
}

function alertsWithin(element: Element, depth: number): Element[] {
  if (element.localName?.toLowerCase() === 'alert') return [element];
  return depth === 0 ? [] : childrenOf(element).flatMap((child) => alertsWithin(child, depth - 1));
}

/** The element's own text, on one line. */
function textOf(parent: Element | undefined, name: string, length: number = ALERT_LIMITS.line): string | undefined {
  const parts = [...(childrenOf(parent, name)[0]?.childNodes ?? [])].filter(({ nodeName }) => nodeName !== '#comment');
  return shortened(parts.map(({ nodeValue }) => nodeValue ?? ' ').join(''), length);
}

function shortened(text: string, length: number): string | undefined {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : line || undefined;
}

/** In any letter case. A word that is none of them stays, for the schema to name. */
function oneOf(choices: readonly string[], word: string | undefined): string | undefined {
  return choices.find((choice) => choice.toLowerCase() === word?.toLowerCase()) ?? word;
}

/** An alert has an `info` for each language and each level of threat. This is the most severe in the language asked for. */
function infoOf(alert: Element, language: string): Element | undefined {
  const all = childrenOf(alert, 'info');
  const spoken = all.filter((info) =>
    (textOf(info, 'language') ?? DEFAULT_LANGUAGE).toLowerCase().startsWith(language.toLowerCase()),
  );
  const levels: string[] = severity.unwrap().options;
  const rank = (info: Element): number => levels.indexOf(oneOf(levels, textOf(info, 'severity')) ?? 'Unknown');
  return (spoken.length > 0 ? spoken : all).toSorted((a, b) => rank(a) - rank(b))[0];
}

function writtenArea(area: Element): WrittenArea {
  const texts = (name: string): string[] =>
    childrenOf(area, name).flatMap((shape) => shortened(shape.textContent ?? '', CAP_LIMITS.fileBytes) ?? []);
  return { polygons: texts('polygon'), circles: texts('circle') };
}

function fieldsOf(alert: Element, language: string): object {
  const info = infoOf(alert, language);
  const names = {
    identifier: textOf(alert, 'identifier'),
    sender: textOf(alert, 'sender'),
    sent: textOf(alert, 'sent'),
  };
  const areas = childrenOf(info, 'area').flatMap((area) => textOf(area, 'areaDesc') ?? []);
  // Each is "sender,identifier,sent".
  const references = textOf(alert, 'references', CAP_LIMITS.fileBytes)?.split(' ') ?? [];
  const fields = {
    id: `cap-${hashOf([...Object.values(names).map(String), textOf(info, 'language') ?? '']).slice(0, 12)}`,
    kind: 'official-alert',
    ...names,
    status: oneOf(status.unwrap().options, textOf(alert, 'status')),
    msgType: oneOf(msgType.unwrap().options, textOf(alert, 'msgType')),
    references: references.flatMap((one) => one.split(',')[1] ?? []).slice(-ALERT_LIMITS.references),
    // A cancellation needs no `info`.
    event: textOf(info, 'event') ?? 'An unnamed event',
    urgency: oneOf(urgency.unwrap().options, textOf(info, 'urgency')),
    severity: oneOf(severity.unwrap().options, textOf(info, 'severity')),
    // CAP 1.0 had a grade that later versions read as "Likely".
    certainty: oneOf(certainty.unwrap().options, textOf(info, 'certainty')?.replace(/^very likely$/i, 'Likely')),
    expires: textOf(info, 'expires'),
    area: shortened([...new Set(areas)].join('; '), ALERT_LIMITS.line),
    ...shapesOf(childrenOf(info, 'area').map(writtenArea)),
    headline: textOf(info, 'headline'),
    description: textOf(info, 'description', ALERT_LIMITS.prose),
    instruction: textOf(info, 'instruction', ALERT_LIMITS.prose),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
