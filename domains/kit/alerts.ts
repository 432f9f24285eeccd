import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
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
    expires: line('When it ends. Simulated time does not follow this.').optional(),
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
    headline: line('Its headline.').optional(),
    description: prose('What is happening.'),
    instruction: prose('What people should do.'),
  })
  .describe('An authority has issued, updated or cancelled an alert.');

export type Alert = z.infer<typeof alertSchema>;

/** What a domain keeps in its public view. */
export type AlertInForce = Pick<Alert, 'identifier' | 'sender' | 'event' | 'severity' | 'area'>;

/** The alerts in force after this one, or why it changes nothing. */
export function alertsAfter(
  alerts: AlertInForce[] = [],
  alert: Alert,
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
  const added = { identifier, sender, event, severity, ...(area !== undefined && { area }) };
  return { alerts: [...others, added].slice(-ALERT_LIMITS.inForce) };
}

export function describeAlert({ event, severity, area }: AlertInForce): string {
  return `The authorities warn of this${area ? ` in ${area}` : ''}: ${event} (severity: ${severity.toLowerCase()}).`;
}

export function describeAlertEvidence({ sender, msgType, event, headline, area }: Alert): string {
  const what = `${headline ?? event}${area && area !== headline ? ` (${area})` : ''}`;
  return `Official ${msgType === 'Alert' ? 'alert' : `alert (${msgType.toLowerCase()})`} from ${sender}: ${what}.`;
}
