import type { Notice } from '../../domains/kit/notice.ts';
import type { DomainTypes } from '../../protocol/domain.ts';

export interface Advising<View = unknown, Plan = unknown> {
  /** The agent in whose name, and by whose kind, advisories are drafted. */
  author: string;
  audiences: readonly string[];
  /** `shared` is the shared view once `plan` has taken effect. Null if this audience has nothing to be told. */
  notice(shared: View, plan: Plan, audience: string): Notice | null;
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    /** Who is told what, once a plan has taken effect. */
    advisories?: Advising<T['view'], T['plan']>;
  }
}
