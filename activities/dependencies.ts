import type { Agent } from '../agents/agent.ts';
import type { Simulators } from '../simulator/pool.ts';
import type { Store } from '../store/store.ts';
import type { Judging } from './evaluation/index.ts';

export interface Dependencies {
  store: Store;
  simulators: Simulators;
  judging: Judging;
  /** By kind. */
  agents: Readonly<Record<string, Agent>>;
}
