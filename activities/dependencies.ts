import type { Agent } from '../agents/agent.ts';
import type { Memory } from '../protocol/recall.ts';
import type { Setting } from '../protocol/record/situation.ts';
import type { Simulators } from '../simulator/pool.ts';
import type { TurnKey } from '../store/steps.ts';
import type { Store } from '../store/store.ts';

export interface Dependencies {
  store: Store;
  simulators: Simulators;
  /** What an agent is reminded of for a turn. */
  recall(setting: Setting, turn: TurnKey): Promise<Memory[]>;
  /** By kind. */
  agents: Readonly<Record<string, Agent>>;
}
