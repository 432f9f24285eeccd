import type { DomainTypes } from '../../protocol/domain.ts';
import type { Speech } from '../../protocol/message.ts';
import type { AgentView } from '../../protocol/view.ts';

export interface Speaking<View = unknown> {
  /** What a rule agent says in its turn, where the general rules do not suit, or null where they do. `own` is its own view. */
  speak?(own: View, turn: AgentView): Speech[] | null;
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> extends Speaking<T['view']> {}
}
