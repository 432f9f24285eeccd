import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Permission, Session } from '../../api/types.ts';
import { POLL_MS } from './read.ts';
import { hasStatus, request } from './request.ts';

/** Its data is null when nobody is signed in. */
export function useSession(): UseQueryResult<Session | null> {
  return useQuery({
    queryKey: ['/session'],
    queryFn: () =>
      request<Session>('/session').catch((error) => (hasStatus(error, 401) ? null : Promise.reject(error))),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => (state.error ? POLL_MS : false),
  });
}

export function useCan(permission: Permission): boolean {
  return useSession().data?.permissions.includes(permission) ?? false;
}
