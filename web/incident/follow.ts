import { useEffect, useState } from 'react';
import { useThrottledCallback } from 'use-debounce';
import type { Entry, EntryType } from '../../api/types.ts';
import { apiUrl, incidentPath } from '../data/request.ts';

/** The entries that the slider marks. */
export const LANDMARKS: EntryType[] = ['state.bumped', 'plan.committed', 'escalation.raised'];

const REDRAW_MS = 250;
const RECONNECT_MS = 2_000;

export interface Followed {
  lastSeq: number;
  /** No landmark comes after this entry. */
  landmarkSeq: number;
  connected: boolean;
}

/** Follows the end of the record. It holds no entries: each view asks for those that it shows. */
export function useFollow(id: string, fromSeq: number): Followed {
  const [followed, setFollowed] = useState({ lastSeq: fromSeq, landmarkSeq: fromSeq, connected: true });
  const show = useThrottledCallback(setFollowed, REDRAW_MS);

  useEffect(() => {
    let now = { lastSeq: fromSeq, landmarkSeq: fromSeq, connected: true };
    let source: EventSource | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;
    const update = (change: Partial<Followed>): void => {
      now = { ...now, ...change };
      show(now);
    };
    const disconnect = (): void => {
      clearTimeout(retry);
      source?.close();
    };
    const connect = (): void => {
      disconnect();
      // A browser allows six connections to one server, which a few hidden tabs would use up.
      if (document.hidden) return;
      source = new EventSource(apiUrl(incidentPath(id, '/events'), { after: now.lastSeq }));
      source.onopen = () => update({ connected: true });
      source.onmessage = ({ data }) => {
        const { seq, type }: Entry = JSON.parse(data);
        update({ lastSeq: seq, ...(LANDMARKS.includes(type) && { landmarkSeq: seq }) });
      };
      // EventSource gives up for good after any error status, so reconnecting is not left to it.
      source.onerror = () => {
        disconnect();
        update({ connected: false });
        retry = setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [id, fromSeq, show]);

  return followed;
}
