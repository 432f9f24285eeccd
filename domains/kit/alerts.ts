import { DateTime } from 'luxon';
import { z } from 'zod';
import { hashOf } from '../../protocol/canonical.ts';
import { idSchema } from '../../protocol/scenario.ts';
import { type Area, areaFields, coverOf, landmarksOf } from './areas.ts';
import type { Place } from './geometry.ts';
import { topicSchema } from './notice.ts';

export const ALERT_LIMITS = { inForce: 8, line: 300, prose: 2_000, references: 20 } as const;

const line = (text: string): z.ZodString => z.string().min(1).max(ALERT_LIMITS.line).describe(text);
const prose = (text: string): z.ZodOptional<z.ZodString> =>
  z.string().max(ALERT_LIMITS.prose).optional().describe(text);

/** A kind of evidence that any domain may add to its own. `muster import cap` writes it. */
export const alertSchema = z
  .strictObject({
    id: idSchema,
    kind: z.literal('official-alert'),
    identifier: line("The sender's own id for it."),
    sender: line('Who issued it.'),
    sent: line('When it was issued.').optional(),
    expires: line('When it ends. From its arrival, it holds for as long as this is after it was issued.').optional(),
    status: z.enum(['Actual', 'Exercise', 'System', 'Test', 'Draft']).default('Actual'),
    msgType: z.enum(['Alert', 'Update', 'Cancel', 'Ack', 'Error']).default('Alert'),
    references: z
      .array(z.string().max(ALERT_LIMITS.line))
      .max(ALERT_LIMITS.references)
      .default([])
      .describe('The identifiers of the alerts that it updates or cancels.'),
    event: line('What it warns of.'),
    urgency: topicSchema.shape.urgency.default('Unknown'),
    severity: topicSchema.shape.severity.default('Unknown'),
    certainty: topicSchema.shape.certainty.default('Unknown'),
    area: line('Where it applies.').optional(),
    ...areaFields,
    headline: line('Its headline.').optional(),
    description: prose('What is happening.'),
    instruction: prose('What people should do.'),
    expired: z.literal(true).optional().describe('The simulator sends this when the time of an alert has run out.'),
  })
  .describe('An authority has issued, updated or cancelled an alert.');

export type Alert = z.infer<typeof alertSchema>;

/** What a domain keeps in its public view. */
export type AlertInForce = Pick<Alert, 'identifier' | 'sender' | 'event' | 'severity' | 'area'> & {
  /** The names of the places that it covers, if its area could be put on the map. */
  covers?: string[];
  untilMinute?: number;
};

/** What a world makes of an alert's area. Nothing if it cannot tell, and the alert then holds everywhere. */
export type Reach = 'elsewhere' | Pick<AlertInForce, 'covers'>;

/** The alerts in force after this one, or why it changes nothing. */
export function alertsAfter(
  alerts: AlertInForce[] = [],
  alert: Alert,
  { minute, reach }: { minute: number; reach: Reach },
): { alerts: AlertInForce[] } | { reason: string } {
  const { identifier, sender, event, severity, area, status, msgType, urgency, references } = alert;
  if (status !== 'Actual' && status !== 'Exercise')
    return { reason: `Its status is ${status}, so it warns of nothing.` };
  if (msgType === 'Ack' || msgType === 'Error') return { reason: 'It answers another message, and warns of nothing.' };
  if (alerts.some((old) => old.identifier === identifier && old.sender === sender)) {
    return { reason: 'That alert is already in force.' };
  }
  const others = alerts.filter((old) => msgType === 'Alert' || !references.includes(old.identifier));
  if (msgType === 'Cancel' || urgency === 'Past') {
    return others.length < alerts.length ? { alerts: others } : { reason: 'It ends an alert that is not in force.' };
  }
  // An update that moves away ends the alert that it replaces.
  if (reach === 'elsewhere')
    return others.length < alerts.length ? { alerts: others } : { reason: 'Its area lies elsewhere.' };
  const minutes = minutesOf(alert);
  const until = minutes !== null && { untilMinute: minute + minutes };
  const added = { identifier, sender, event, severity, ...(area !== undefined && { area }), ...reach, ...until };
  return { alerts: [...others, added].slice(-ALERT_LIMITS.inForce) };
}

/** For a world that is all in one place, if that is known. */
export function reachAt(position: Place | undefined, area: Area): Reach {
  return position && landmarksOf(area).length > 0 && !coverOf(area)(position) ? 'elsewhere' : {};
}

/** A simulation has no date, so an alert counts as issued when it arrives. Null unless it gives both of its times. */
function minutesOf({ sent = '', expires = '' }: Alert): number | null {
  const read = (text: string): DateTime => DateTime.fromISO(text.replace(' ', 'T'), { zone: 'utc' });
  const minutes = read(expires).diff(read(sent)).as('minutes');
  return Number.isNaN(minutes) ? null : Math.max(0, Math.ceil(minutes));
}

/** The news that these alerts have run out. */
export function expiriesAt(minute: number, alerts: AlertInForce[] = []): Alert[] {
  return alerts
    .filter(({ untilMinute = Infinity }) => untilMinute <= minute)
    .map(({ covers: _covers, untilMinute, ...alert }) => {
      const id = `expiry-${hashOf([alert.sender, alert.identifier, untilMinute]).slice(0, 12)}`;
      const cancels = { kind: 'official-alert', msgType: 'Cancel', references: [alert.identifier], expired: true };
      return alertSchema.parse({ ...alert, ...cancels, id, identifier: id });
    });
}

export function describeAlert({ event, severity, area, covers }: AlertInForce): string {
  const warning = `The authorities warn of this${area ? ` in ${area}` : ''}: ${event} (severity: ${severity.toLowerCase()}).`;
  return covers ? `${warning} It covers ${covers.join(', ') || 'no community here'}.` : warning;
}

export function describeAlertEvidence({ sender, msgType, event, headline, area, expired }: Alert): string {
  if (expired) return `The official alert from ${sender} has expired: ${event}.`;
  const what = `${headline ?? event}${area && area !== headline ? ` (${area})` : ''}`;
  return `Official ${msgType === 'Alert' ? 'alert' : `alert (${msgType.toLowerCase()})`} from ${sender}: ${what}.`;
}
