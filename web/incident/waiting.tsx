import type { ReactNode } from 'react';
import type { Summary } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { hasStatus, incidentPath } from '../data/request.ts';
import { Callout } from '../ui/states.tsx';
import { useIncident } from './context.ts';

const POLL_MS = 5_000;

/** An outage writes nothing to the record, so the stream of entries cannot show one. */
export function WaitingCallout(): ReactNode {
  const { state, live } = useIncident();
  const enabled = live && state.status !== 'closed';
  const { data, error } = useRead<Summary>(
    incidentPath(state.id, ''),
    {},
    { enabled, refetchInterval: POLL_MS, retry: false },
  );
  const reason = hasStatus(error, 503) ? error?.message : data?.waiting;
  if (!enabled || !reason) return null;
  return (
    <Callout banner tone="warn">
      <strong>This incident is held up.</strong> {reason} It goes on by itself.
    </Callout>
  );
}
