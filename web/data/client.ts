import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { hasStatus, RequestError } from './request.ts';

const RETRIES = 2;

/** A token may be revoked at any time, and any request may be the first to find out. */
function onError(error: Error): void {
  if (hasStatus(error, 401)) client.setQueryData(['/session'], null);
}

const mayPass = (error: Error): boolean => error instanceof RequestError && [0, 429, 502].includes(error.status);

export const client = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // The server is usually on loopback, where it answers even though the browser says that it is offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < RETRIES && mayPass(error) },
    mutations: { networkMode: 'always' },
  },
});

export function refresh(...paths: string[]): void {
  for (const path of paths) void client.invalidateQueries({ queryKey: [path] });
}
