import { z } from 'zod';
import { hashOf, nestsDeeperThan } from '../canonical.ts';
import { LIMITS } from '../limits.ts';
import { describeIssues } from '../message.ts';
import { type DataOf, type Entry, type EntrySchemas, entryFrameSchema, publicKeySchema } from '../record/entry.ts';
import { BadEntry, demand } from './failure.ts';

/** The same fields as in `incident.opened`. Pinning the agents' keys too guards against whoever holds the service key. */
export const pinnedKeysSchema = z.object({
  serviceKey: publicKeySchema,
  /** Those that a rotation has replaced, and with which older incidents are still sealed. */
  earlierServiceKeys: z.array(publicKeySchema).optional(),
  agents: z.array(z.object({ id: z.string(), publicKey: publicKeySchema })).optional(),
});

export type PinnedKeys = z.infer<typeof pinnedKeysSchema>;

/** Parses a line, and checks that it is whole and follows `previous`. */
export function readLink(line: string, previous: Entry | null, schemas: EntrySchemas): Entry {
  const raw = parseJson(line);
  // A dropped message keeps its envelope, two levels further down than where the limit was applied to it.
  demand(!nestsDeeperThan(LIMITS.nestingDepth + 2, raw), 'it is nested too deeply');
  // An export's line is as JSON.stringify wrote it, which has neither a repeated field nor a number out of range.
  const rewritten = JSON.stringify(raw);
  if (rewritten !== line) {
    parseJson(line, refuseInfinity);
    demand(namesIn(line) === namesIn(rewritten), 'it gives a field twice, so readers may differ on what it says');
  }
  const frame = entryFrameSchema.safeParse(raw);
  if (!frame.success) throw new BadEntry(`it is not an entry of format 1 (${describeIssues(frame.error)})`);
  const dataSchema = Object.hasOwn(schemas, frame.data.type) && schemas[frame.data.type];
  demand(dataSchema, 'it is not an entry of format 1 (type: there is no such type)');

  // The line itself is hashed, since the parsed copy leaves out a field named `__proto__`.
  const { hash, ...unhashed } = raw as Entry;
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

  const data = dataSchema.safeParse(unhashed.data);
  if (!data.success) throw new BadEntry(`its data does not fit its type (${describeIssues(data.error)})`);
  return raw as Entry;
}

export function checkPinnedKeys(opening: DataOf<'incident.opened'>, pinned: PinnedKeys): void {
  const serviceKeys = [pinned.serviceKey, ...(pinned.earlierServiceKeys ?? [])];
  demand(serviceKeys.includes(opening.serviceKey), 'its service key is not the pinned one');
  for (const { id, publicKey } of pinned.agents ? opening.agents : []) {
    const expected = pinned.agents?.find((agent) => agent.id === id);
    demand(expected, `no key is pinned for agent "${id}"`);
    demand(expected.publicKey === publicKey, `the key of agent "${id}" is not the pinned one`);
  }
}

function refuseInfinity(_name: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new RangeError();
  return value;
}

function parseJson(line: string, reviver?: typeof refuseInfinity): unknown {
  try {
    return JSON.parse(line, reviver);
  } catch {
    throw new BadEntry('it is not JSON on one line, so it was damaged, reformatted or cut short');
  }
}

/** How many field names a JSON text has. */
function namesIn(json: string): number {
  return (
    json
      .replace(/\\./g, '')
      .replace(/"[^"]*"/g, '')
      .split(':').length - 1
  );
}
