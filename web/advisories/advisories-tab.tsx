import type { ReactNode } from 'react';
import { useIncident } from '../incident/context.ts';
import { Notice } from '../ui/states.tsx';
import { Queue } from './queue.tsx';

export function AdvisoriesTab(): ReactNode {
  const { state, live } = useIncident();
  return (
    <>
      {!live && <Notice banner>Advisories are shown as they stand now, wherever the slider is.</Notice>}
      <Queue incident={state.id} />
    </>
  );
}
