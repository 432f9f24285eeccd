import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AdvisoryUpdate } from '../../api/types.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { Button } from '../ui/button.tsx';
import { Callout } from '../ui/states.tsx';

interface UpdateProps {
  path: string;
  /** Of the text that is shown, so that an answer about an earlier one is not. */
  textHash: string | null;
  onTake(text: string, noticeSeq: number): void;
}

/** Tells the approver what has happened since the text was written, and offers a text that says so. */
export function Update({ path, textHash, onTake }: UpdateProps): ReactNode {
  const options = { queryKey: [path, 'update', textHash], refetchInterval: 2 * POLL_MS };
  const { seq = 0, news = [], text } = useRead<AdvisoryUpdate>(`${path}/update`, {}, options).data ?? {};
  if (!text) return null;
  const take = (
    <Button icon={RefreshCw} onClick={() => onTake(text, seq)}>
      Bring it up to date
    </Button>
  );
  return (
    <Callout tone="warn" action={take}>
      <strong>The world has moved on since this was written.</strong> {news.join(' ')}
    </Callout>
  );
}
