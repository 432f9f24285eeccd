import { z } from 'zod';
import { hashOf, nestsDeeperThan } from '../canonical.ts';
import { LIMITS } from '../limits.ts';
import { describeIssues } from '../message.ts';
import { type DataOf, type Entry, entryDataSchemas, entryFrameSchema, publicKeySchema } from '../record/entry.ts';
import { BadEntry, demand } from './failure.ts';

/** The same fields as in `incident.opened`. Pinning the service key alone suffices, since its seal covers the rest. */
export const pinnedKeysSchema = z.object({
  serviceKey: publicKeySchema,
  agents: z.array(z.object({ id: z.string(), publicKey: publicKeySchema })).optional(),
});

export type PinnedKeys = z.infer<typeof pinnedKeysSchema>;

/** Parses a line, and checks that it is whole and follows `previous`. */
export function readLink(line: string, previous: Entry | null): Entry {
  const raw = parseJson(line);
  // A dropped message keeps its envelope, two levels further down than where the limit was applied to it.
  demand(!nestsDeeperThan(LIMITS.nestingDepth + 2, raw), 'it is nested too deeply');
  const frame = entryFrameSchema.safeParse(raw);
  if (!frame.success) throw new BadEntry(`it is not an entry of format 1 (${describeIssues(frame.error)})`);

  const { hash, ...unhashed } = frame.data;
  const seq = (previous?.seq ?? 0) + 1;
  demand(
    unhashed.seq === seq,
    `entry ${unhashed.seq} stands here instead, so entries were removed, added or reordered`,
  );
  demand(hash === hashOf(unhashed), 'its hash is not the hash of its content, so it was edited');
  demand(
    unhashed.prev === (previous?.hash ?? null),
    `its "prev" is not the hash of entry ${seq - 1}, so one was replaced`,
  );

  const data = entryDataSchemas[unhashed.type].safeParse(unhashed.data);
  if (!data.success) throw new BadEntry(`its data does not fit its type (${describeIssues(data.error)})`);
  return frame.data as Entry;
}

export function checkPinnedKeys(opening: DataOf<'incident.opened'>, pinned: PinnedKeys): void {
  demand(opening.serviceKey === pinned.serviceKey, 'its service key is not the pinned one');
  for (const { id, publicKey } of pinned.agents ? opening.agents : []) {
    const expected = pinned.agents?.find((agent) => agent.id === id);
    demand(expected, `no key is pinned for agent "${id}"`);
    demand(expected.publicKey === publicKey, `the key of agent "${id}" is not the pinned one`);
  }
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line, (_key, value) => (typeof value === 'number' && !Number.isFinite(value) ? null : value));
  } catch {
    throw new BadEntry('it is not JSON, so it was damaged or cut short');
  }
}
