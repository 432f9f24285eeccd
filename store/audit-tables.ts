import type { Generated } from 'kysely';

export const AUDIT_ACTIONS = [
  'signed-in',
  'signed-out',
  'link.issued',
  'token.created',
  'token.renewed',
  'token.revoked',
  'webhook.set',
  'keys.rotated',
  'agent.registered',
  'agent.removed',
  'simulator.registered',
  'simulator.removed',
  'exported',
  'erased',
] as const;

export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export interface AuditTables {
  audit: {
    seq: Generated<number>;
    once: string | null;
    at: string;
    action: AuditAction;
    actor: string;
    subject: string;
    detail: string;
  };
}
