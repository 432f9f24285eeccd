import type { ReactNode } from 'react';
import { useIncident } from '../incident/context.ts';
import { Callout } from '../ui/states.tsx';
import { Queue } from './queue.tsx';

export function AdvisoriesTab(): ReactNode {
  const { state, live } = useIncident();
  return (
    <>
      {!live && <Callout banner>Advisories are shown as they stand now, wherever the slider is.</Callout>}
      <Queue incident={state.id} />
    </>
  );
}
