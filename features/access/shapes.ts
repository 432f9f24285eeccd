import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';

export const ROLES = ['viewer', 'operator', 'evaluator', 'sender', 'participant', 'admin'] as const;

const roleSchema = z.enum(ROLES);
const permissionSchema = z.enum(['read', 'operate', 'evaluate', 'send', 'play', 'administer']);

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
    .describe('The record names whoever uses the token by this.'),
  role: roleSchema,
});

export const issuedTokenSchema = tokenSchema.extend({
  secret: z.string().nullable().describe('Shown once: a repeat of the request gets null.'),
});

export type Role = z.infer<typeof roleSchema>;
export type Permission = z.infer<typeof permissionSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type Token = z.infer<typeof tokenSchema>;
export type TokenList = z.infer<typeof tokenListSchema>;
export type TokenRequest = z.infer<typeof tokenRequestSchema>;
export type IssuedToken = z.infer<typeof issuedTokenSchema>;
