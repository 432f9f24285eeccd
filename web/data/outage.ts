import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Outage } from '../../api/types.ts';
import { POLL_MS } from './read.ts';
import { request } from './request.ts';

/** A server or a database that has frozen never refuses a request, so only its silence can show it. */
const PATIENCE_MS = 10_000;

export function useOutage(): UseQueryResult<Outage> {
  return useQuery({
    queryKey: ['/outage'],
    queryFn: () => request<Outage>('/outage', { patienceMs: PATIENCE_MS }),
    refetchInterval: POLL_MS,
    retry: false,
  });
}
