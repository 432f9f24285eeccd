import type { Agent } from '../agents/agent.ts';
import type { Store } from '../store/store.ts';

export interface Dependencies {
  store: Store;
  /** By kind. */
  agents: Readonly<Record<string, Agent>>;
}
