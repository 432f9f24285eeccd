import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import type { Catalogue } from '../../api/types.ts';
import { type Query, request } from './request.ts';

/** How often a view that has no stream asks again. */
export const POLL_MS = 2_000;

/** For what the record has fixed: it is never asked for twice, and stays on the page while its successor loads. */
export const SETTLED = { staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000, placeholderData: keepPreviousData };

export function useRead<Answer>(
  path: string,
  query: Query = {},
  options: Partial<UseQueryOptions<Answer>> = {},
): UseQueryResult<Answer> {
  return useQuery({ queryKey: [path, query], queryFn: () => request<Answer>(path, { query }), ...options });
}

interface Paging<Page> {
  /** The parameter that takes the cursor. */
  by?: string;
  pollMs?: number;
  /** The last pages stay on the screen while those of another query load. */
  keep?: boolean;
  /** Polling stops once the first page says that nothing more will change. */
  isFinal?(first: Page): boolean;
}

/** Reads a route whose pages are joined by a cursor. */
export function usePages<Page extends { next: string | number | null }>(
  path: string,
  query: Query,
  { by = 'cursor', pollMs, keep, isFinal }: Paging<Page> = {},
): UseInfiniteQueryResult<Page[]> {
  return useInfiniteQuery({
    queryKey: [path, query, 'pages'],
    queryFn: ({ pageParam }) => request<Page>(path, { query: { ...query, [by]: pageParam } }),
    initialPageParam: null as string | number | null,
    getNextPageParam: ({ next }): string | number | null => next,
    placeholderData: keep ? keepPreviousData : undefined,
    select: ({ pages }) => pages,
    refetchInterval: ({ state }) => {
      const first = state.data?.pages[0];
      return first && isFinal?.(first) ? false : pollMs;
    },
  });
}

export function useCatalogue(): UseQueryResult<Catalogue> {
  return useRead<Catalogue>('/catalogue', {}, { staleTime: 60_000 });
}
