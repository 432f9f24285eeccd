import { Megaphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Advisory, AdvisoryList } from '../../api/types.ts';
import { POLL_MS, SETTLED, useRead } from '../data/read.ts';
import { Scroll } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Muted } from '../ui/text.tsx';
import { AdvisoryCard } from './card.tsx';
import styles from './queue.module.css';
import { isOpen } from './status.ts';

const POLLED = { refetchInterval: POLL_MS };
const keyOf = ({ incidentId, id }: Advisory): string => `${incidentId}/${id}`;

/** With `seq`, an incident's advisories as they stood at that entry. */
interface Scope {
  incident?: string;
  seq?: number;
}

const optionsFor = ({ seq }: Scope): object => (seq === undefined ? POLLED : SETTLED);

export function useOpenAdvisories(scope: Scope, enabled = true): ReturnType<typeof useRead<AdvisoryList>> {
  return useRead<AdvisoryList>('/advisories', { ...scope, open: true, limit: 200 }, { ...optionsFor(scope), enabled });
}

/** All that wait, and then the latest of the rest. They share one list, so a card that goes stale keeps its edit. */
export function useAdvisories(scope: Scope = {}): {
  advisories: Advisory[] | undefined;
  more: boolean;
  error: Error | null;
  refetch(): unknown;
} {
  const open = useOpenAdvisories(scope).data?.advisories ?? [];
  const { data, error, refetch } = useRead<AdvisoryList>('/advisories', { ...scope }, optionsFor(scope));
  const byKey = new Map([...open, ...(data?.advisories ?? [])].map((advisory) => [keyOf(advisory), advisory]));
  const advisories = [...byKey.values()].sort(
    (a, b) =>
      Number(isOpen(b)) - Number(isOpen(a)) ||
      // A card that waits must not move from under the pointer when somebody edits another.
      (isOpen(a) ? keyOf(a).localeCompare(keyOf(b)) : b.last.at.localeCompare(a.last.at)),
  );
  return { advisories: data && advisories, more: data?.more ?? false, error, refetch };
}

export function Queue({ incident, seq }: Scope): ReactNode {
  const { advisories, more, ...query } = useAdvisories({ incident, seq });
  return (
    <Loaded query={{ data: advisories, ...query }}>
      {(all) =>
        all.length === 0 ? (
          <Empty icon={Megaphone} title={seq === undefined ? 'No advisories yet' : 'No advisory had been drafted then'}>
            They are drafted when a plan takes effect. To have time to approve one, keep its incident open.
          </Empty>
        ) : (
          <Scroll>
            <div className={styles.queue}>
              <Muted>Advisories are drafts for an exercise. Muster has no way to send one.</Muted>
              {all.map((advisory) => (
                <AdvisoryCard
                  key={keyOf(advisory)}
                  advisory={advisory}
                  namesIncident={incident === undefined}
                  past={seq !== undefined}
                />
              ))}
              {more && <Muted>Older advisories are in their incidents’ timelines.</Muted>}
            </div>
          </Scroll>
        )
      }
    </Loaded>
  );
}
