import type { DomainTypes } from '../../protocol/domain.ts';

export interface Describing<View = unknown> {
  /**
   * The public view in a few lines that a person could plan from. A model reads it in place of the view's JSON. Name
   * things by the ids that plans use, and put first what matters most, since a long text loses its last lines.
   */
  describeView?(view: View): string;
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> extends Describing<T['view']> {}
}
