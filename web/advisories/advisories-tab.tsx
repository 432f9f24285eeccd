import type { ReactNode } from 'react';
import { useIncident } from '../incident/context.ts';
import { Queue } from './queue.tsx';

export function AdvisoriesTab(): ReactNode {
  const { state, live } = useIncident();
  return <Queue key={String(live)} incident={state.id} seq={live ? undefined : state.seq} />;
}
