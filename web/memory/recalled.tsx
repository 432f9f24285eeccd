import type { ReactNode } from 'react';
import type { Memory } from '../../api/types.ts';
import { entryLink } from '../data/links.ts';
import { Stack } from '../ui/layout.tsx';
import { Muted, TextLink } from '../ui/text.tsx';

export function Recalled({ memories }: { memories: Memory[] }): ReactNode {
  return (
    <Stack gap={2}>
      {memories.length === 0 && <Muted>Nothing in other incidents matched.</Muted>}
      {memories.map(({ incidentId, seq, text }) => (
        <p key={`${incidentId}/${seq}`}>
          {text}{' '}
          <TextLink href={entryLink(incidentId, seq)}>
            {incidentId}, entry {seq}
          </TextLink>
        </p>
      ))}
    </Stack>
  );
}
