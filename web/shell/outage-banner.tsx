import { Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useAttention } from '../data/attention.ts';
import { client } from '../data/client.ts';
import { useOutage } from '../data/outage.ts';
import { hasStatus } from '../data/request.ts';
import { Callout } from '../ui/states.tsx';

/** Says on every page that the server, its database, Temporal or a worker is missing, for as long as it is. */
export function OutageBanner(): ReactNode {
  const outage = useOutage();
  const error = useAttention().error ?? outage.error;
  const problem = hasStatus(error, 503) ? error?.message : outage.data?.problem;
  const trouble = error?.message ?? problem;
  useEffect(() => {
    // When it ends, whatever failed meanwhile is asked for again.
    if (!trouble) return;
    return () => void client.refetchQueries({ type: 'active', predicate: ({ state }) => state.status === 'error' });
  }, [trouble]);
  if (error && !hasStatus(error, 503)) {
    return (
      <Callout banner tone="warn" icon={Unplug}>
        <strong>Disconnected.</strong> What you see may be out of date. The console catches up when the server answers.
      </Callout>
    );
  }
  if (!problem) return null;
  return (
    <Callout banner tone="bad" icon={Unplug}>
      <strong>Outage.</strong> {problem}
    </Callout>
  );
}
