import { z } from 'zod';
import { AGENT_KINDS, idSchema } from '../../protocol/scenario.ts';
import { standingSchema } from './summary.ts';
import { reasonSchema, startBodySchema } from './writes.ts';

const CHANGES_AT_MOST = 200;

const pieceSchema = z.looseObject({ kind: z.string() });

const addedSchema = z.union([pieceSchema, z.strictObject({ atSeconds: z.int().min(0), evidence: pieceSchema })]);

const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodUnion<readonly [Item, z.ZodArray<Item>]>> =>
  z.union([item, z.array(item).max(CHANGES_AT_MOST)]).optional();

export const forkBodySchema = startBodySchema.pick({ paceMs: true, speed: true, keepOpen: true }).extend({
  id: idSchema.describe('Of the fork.'),
  at: z.int().min(1).describe('The entry after which it starts.'),
  evidence: oneOrMore(addedSchema).describe('Arrives at the start or, written as in a script, at its `atSeconds`.'),
  without: oneOrMore(z.string().max(200)).describe("The ids of the parent's later evidence that it does not meet."),
  choose: z.string().max(200).optional().describe('An option of the escalation that is open at that entry.'),
  reason: reasonSchema.optional(),
  agents: z.enum(AGENT_KINDS).optional().describe('The kind of agent in every seat.'),
});

export const branchSchema = standingSchema.extend({
  changes: z.array(z.string()).describe('How it differs from its parent.'),
});

export const lineageSchema = z.object({
  self: branchSchema,
  ancestors: z.array(branchSchema).describe('The parent first. It stops short of one that has been erased.'),
  forks: z.array(branchSchema),
});

export type ForkBody = z.infer<typeof forkBodySchema>;
export type Branch = z.infer<typeof branchSchema>;
export type Lineage = z.infer<typeof lineageSchema>;
