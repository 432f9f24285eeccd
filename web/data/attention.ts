import type { UseQueryResult } from '@tanstack/react-query';
import type { Attention } from '../../api/types.ts';
import { POLL_MS, useRead } from './read.ts';
import { useCan } from './session.ts';

/** The shell polls this on every page, in a hidden tab too, so its error is also the sign of a lost connection. */
export function useAttention(): UseQueryResult<Attention> {
  return useRead<Attention>(
    '/attention',
    {},
    { enabled: useCan('read'), refetchInterval: POLL_MS, refetchIntervalInBackground: true, retry: false },
  );
}
