import { setTimeout as sleep } from 'node:timers/promises';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { type EntryFilter, entriesShownTo } from '../../features/access/withhold.ts';
import { reportFault } from '../../otel/faults.ts';
import type { Archive } from '../../service/process/archive.ts';
import { ordinalSchema } from '../../service/shapes/paging.ts';
import { requireSeq } from '../../service/viewing/seq.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { refuse } from '../problem.ts';
import { incidentParams as params, type Router } from '../router.ts';

const POLL_MS = 100;
const ENTRIES_PER_READ = 200;
const POLLS_PER_ACCESS_CHECK = 10;
const POLLS_PER_KEEP_ALIVE = 150;

const query = z.object({ after: ordinalSchema.default(0).describe('A `Last-Event-ID` header overrules it.') });

export function addEventRoutes(router: Router, { archive, draining }: Services): void {
  const open = new Set<{ tokenId: string }>();

  router.add(
    'GET /incidents/{id}/events',
    {
      name: 'followIncident',
      summary: 'Entries as they are written.',
      needs: 'read',
      params,
      query,
      mediaType: 'text/event-stream',
    },
    async ({ params: { id }, query: { after }, session, c }) => {
      const { tokenId } = session;
      const resumed = ordinalSchema.safeParse(c.req.header('Last-Event-ID') || after);
      if (!resumed.success) throw refuse(400, 'Last-Event-ID must be the seq of an entry.');
      const { seq } = await requireSeq(archive, id, resumed.data);
      const shown = await entriesShownTo(archive, id, session);
      const own = [...open].filter((other) => other.tokenId === tokenId);
      if (own.length >= HTTP_LIMITS.streamsPerToken || open.size >= HTTP_LIMITS.streams) {
        const { streamsPerToken, streams } = HTTP_LIMITS;
        throw refuse(429, `A token may have ${streamsPerToken} streams open, and a server ${streams}. Close one.`);
      }
      const { outgoing } = c.env;
      if (c.req.method === 'HEAD' || outgoing.destroyed) return c.body(null, 200);

      const place = { tokenId };
      open.add(place);
      outgoing.once('close', () => open.delete(place));
      c.header('X-Accel-Buffering', 'no');
      return streamSSE(c, async (stream) => {
        const goesOn = async (poll: number): Promise<boolean> =>
          open.has(place) && !draining.aborted && (poll % POLLS_PER_ACCESS_CHECK > 0 || router.guard.isStillValid(c));
        try {
          for await (const text of eventsAfter(archive, id, seq, goesOn, shown)) await stream.write(text);
        } catch (error) {
          reportFault(error, { incidentId: id });
        }
      });
    },
  );
}

/** It reads only the store, so any server can go on from any seq. JSON has no line breaks, so one `data` line does. */
async function* eventsAfter(
  { store }: Archive,
  id: string,
  seq: number,
  goesOn: (poll: number) => Promise<boolean>,
  shown: EntryFilter,
): AsyncGenerator<string> {
  yield 'retry: 1000\n\n';
  for (let poll = 1, afterSeq = seq; await goesOn(poll); poll += 1) {
    const entries = await store.records.read(id, { afterSeq, limit: ENTRIES_PER_READ });
    afterSeq = entries.at(-1)?.seq ?? afterSeq;
    if (entries.length > 0)
      yield entries.map((entry) => `id: ${entry.seq}\ndata: ${JSON.stringify(shown(entry))}\n\n`).join('');
    if (poll % POLLS_PER_KEEP_ALIVE === 0) yield ': still here\n\n';
    await sleep(entries.length === ENTRIES_PER_READ ? 0 : POLL_MS);
  }
}
