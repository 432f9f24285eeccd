import type { Agent } from '../agents/agent.ts';
import type { Store } from '../store/store.ts';
import type { Judging } from './evaluation/index.ts';

export interface Dependencies {
  store: Store;
  judging: Judging;
  /** By kind. */
  agents: Readonly<Record<string, Agent>>;
}
