import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { ordinalSchema, pageSize } from '../../service/shapes/paging.ts';
import { AUDIT_ACTIONS } from '../../store/audit-tables.ts';

export const ROLES = ['viewer', 'operator', 'evaluator', 'sender', 'participant', 'admin'] as const;

const roleSchema = z.enum(ROLES);
const permissionSchema = z.enum(['read', 'read-secrets', 'operate', 'evaluate', 'send', 'play', 'administer']);

export const sessionSchema = z
  .object({ tokenId: z.string(), name: z.string(), role: roleSchema, permissions: z.array(permissionSchema) })
  .meta({ id: 'Session' });

export const tokenSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    role: roleSchema,
    createdAt: z.string(),
    createdBy: z.string(),
    revokedAt: z.string().nullable(),
    revokedBy: z.string().nullable(),
  })
  .meta({ id: 'Token' });

export const tokenListSchema = z.object({ tokens: z.array(tokenSchema) });

export const tokenRequestSchema = z.strictObject({
  id: idSchema,
  name: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .regex(/^\P{Cc}*$/u, 'use no control characters')
    .meta({ pattern: '^[^\\x00-\\x1f\\x7f-\\x9f]*$' })
    .describe('The record names whoever uses the token by this, so no two tokens in force share one.'),
  role: roleSchema,
});

export const issuedTokenSchema = tokenSchema.extend({
  secret: z.string().nullable().describe('Shown once: a repeat of the request gets null.'),
});

export const auditQuerySchema = z.object({
  action: z.enum(AUDIT_ACTIONS).optional(),
  by: z.string().max(200).optional(),
  before: ordinalSchema.optional().describe('The `next` of the page before.'),
  limit: pageSize(50, 500),
});

const auditEventSchema = z.object({
  seq: z.int(),
  at: z.string(),
  action: z.enum(AUDIT_ACTIONS),
  by: z.string().describe("A token's name, or the account that ran a command."),
  subject: z.string(),
  detail: z.string(),
});

export const auditPageSchema = z
  .object({ events: z.array(auditEventSchema).describe('Newest first.'), next: z.int().nullable() })
  .meta({ id: 'AuditPage' });

export type AuditQuery = z.infer<typeof auditQuerySchema>;
export type AuditPage = z.infer<typeof auditPageSchema>;
export type Role = z.infer<typeof roleSchema>;
export type Permission = z.infer<typeof permissionSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type Token = z.infer<typeof tokenSchema>;
export type TokenList = z.infer<typeof tokenListSchema>;
export type TokenRequest = z.infer<typeof tokenRequestSchema>;
export type IssuedToken = z.infer<typeof issuedTokenSchema>;
