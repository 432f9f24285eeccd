import { Radio, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Entry, EntryPage } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { IconButton } from '../../ui/button.tsx';
import { Callout } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { toEntry, ViewLink } from '../view.tsx';

const RESULTS = {
  'state.bumped': ['good', 'Applied.'],
  'evidence.noted': ['neutral', 'Noted, and nothing changed.'],
  'evidence.rejected': ['bad', 'Rejected.'],
  'evidence.queued': ['warn', 'Queued.'],
} as const;

type Result = Entry<keyof typeof RESULTS>;

export interface Sent {
  id: string;
  /** Its result comes after this entry. */
  afterSeq: number;
}

/** The server's acknowledgement only says that Temporal holds the evidence. This waits for its result in the record. */
export function EvidenceReceipt({ sent, onDismiss }: { sent: Sent; onDismiss(): void }): ReactNode {
  const { state, lastSeq } = useIncident();
  const [result, setResult] = useState<Result>();
  const query = { type: Object.keys(RESULTS).join(), text: sent.id, after: sent.afterSeq, before: lastSeq + 1 };
  const enabled = !result || result.type === 'evidence.queued';
  const found = useRead<EntryPage>(incidentPath(state.id, '/entries'), query, { ...SETTLED, enabled }).data?.entries as
    | Result[]
    | undefined;
  const latest = found?.findLast(({ data }) => data.evidence.id === sent.id);
  if (latest && latest.seq !== result?.seq) setResult(latest);

  const dismiss = <IconButton label="Dismiss" icon={X} onClick={onDismiss} />;
  if (!result) {
    return (
      <Callout banner tone="accent" icon={Radio} action={dismiss}>
        <strong>Received.</strong> Waiting for the incident to apply it…
      </Callout>
    );
  }
  const [tone, verdict] = RESULTS[result.type];
  return (
    <Callout banner tone={tone} action={dismiss}>
      <strong>{verdict}</strong> {result.data.summary}{' '}
      {result.type === 'state.bumped' ? `That made state version ${result.stateVersion}.` : result.data.reason}{' '}
      <ViewLink to={{ ...toEntry(result.seq), seq: null }}>See entry {result.seq}</ViewLink>
    </Callout>
  );
}
