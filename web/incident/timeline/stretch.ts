import {
  type InfiniteData,
  type UseInfiniteQueryOptions,
  type UseInfiniteQueryResult,
  useInfiniteQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import type { Entry, EntryPage } from '../../../api/types.ts';
import { SETTLED } from '../../data/read.ts';
import { incidentPath, request } from '../../data/request.ts';

const PAGE = 120;
/** How long a stretch that was fetched ahead waits to be shown. */
const AHEAD_MS = 5_000;

interface Filter {
  agent: string;
  type: string;
  text: string;
}

/** Every entry from `from` to `to` that passes the filter. */
interface Part {
  from: number;
  to: number;
  entries: Entry[];
}

type Reach = { back: number } | { after: number };

async function readPart(id: string, filter: Filter, reach: Reach, upTo: number): Promise<Part> {
  const read = (query: object): Promise<EntryPage> =>
    request(incidentPath(id, '/entries'), { query: { ...filter, ...query, limit: PAGE } });
  if ('back' in reach) {
    const { entries, next } = await read({ order: 'desc', before: reach.back + 1 });
    return { from: next ?? 1, to: reach.back, entries: entries.toReversed() };
  }
  const { entries, next } = await read({ after: reach.after, before: upTo + 1 });
  return { from: reach.after + 1, to: next ?? upTo, entries };
}

function stretchQuery(
  id: string,
  filter: Filter,
  anchor: number,
  upTo: number,
): UseInfiniteQueryOptions<Part, Error, InfiniteData<Part>, unknown[], Reach> {
  return {
    queryKey: ['timeline', id, filter, anchor],
    queryFn: ({ pageParam }) => readPart(id, filter, pageParam, upTo),
    initialPageParam: { back: anchor },
    getPreviousPageParam: ({ from }) => (from > 1 ? { back: from - 1 } : null),
    getNextPageParam: ({ to }) => (to < upTo ? { after: to } : null),
    staleTime: SETTLED.staleTime,
    gcTime: 0,
  };
}

/** A running clock moves time every second. Of moves in a row, the last says it all. */
function withoutTicks(entries: Entry[], focus: number | null): Entry[] {
  return entries.filter(
    ({ type, seq }, index) => type !== 'time.advanced' || entries[index + 1]?.type !== type || seq === focus,
  );
}

export interface Stretch {
  /** Changes when the stretch is given up for one elsewhere in the record. */
  anchor: number;
  entries: Entry[];
  query: UseInfiniteQueryResult<InfiniteData<Part>>;
  /** Starts again from the last entry. */
  restart(): void;
}

interface Place {
  upTo: number;
  /** The entry that a link leads to. */
  focus: number | null;
  live: boolean;
  /** Where the slider is, which `upTo` becomes once the state there has arrived. */
  heading: number | null;
}

/**
 * One unbroken stretch of the filtered record, which grows both ways as it is scrolled. It starts again when the slider
 * or a link jumps away from it, so a long record is never loaded whole.
 */
export function useStretch(id: string, filter: Filter, { upTo, focus, live, heading }: Place): Stretch {
  const wanted = focus === null ? upTo : Math.min(upTo, focus + PAGE / 2);
  const [start, setStart] = useState({ anchor: wanted, live, filter });
  const query = useInfiniteQuery(stretchQuery(id, start.filter, start.anchor, upTo));

  const parts = query.data?.pages;
  const [from, to] = [parts?.at(0)?.from ?? 0, parts?.at(-1)?.to ?? Number.POSITIVE_INFINITY];
  const outside =
    focus === null ? upTo < from || upTo > to + PAGE : Math.min(focus, upTo) < from || Math.min(focus, upTo) > to;
  // A record that grows by itself must not take the reader away from what they scrolled back to.
  const onlyGrew = live && start.live && focus === null;
  if (filter !== start.filter || (outside && !onlyGrew && wanted !== start.anchor))
    setStart({ anchor: wanted, live, filter });
  else if (live !== start.live && !outside) setStart({ ...start, live });

  const client = useQueryClient();
  const jump = heading !== null && heading !== upTo && (heading < from || heading > to + PAGE) ? heading : null;
  useEffect(() => {
    // Beside the state, so that both are drawn at once. One at a time, since a drag passes many places.
    if (jump === null || client.isFetching({ queryKey: ['timeline'] }) > 0) return;
    void client.prefetchInfiniteQuery({ ...stretchQuery(id, filter, jump, jump), gcTime: AHEAD_MS });
  }, [client, id, filter, jump]);

  const entries = useMemo(
    () => withoutTicks(parts?.flatMap((part) => part.entries).filter(({ seq }) => seq <= upTo) ?? [], focus),
    [parts, upTo, focus],
  );
  return { anchor: start.anchor, entries, query, restart: () => setStart({ anchor: upTo, live, filter }) };
}
