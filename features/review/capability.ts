import type { DomainTypes } from '../../protocol/domain.ts';

/** Something that is going on now, and that a person in charge must know of. */
export interface Concern {
  /** A sentence, with the units of its figures. */
  text: string;
  /** The evidence that it rests on, if any. Reports with these ids lead the brief's list of reports. */
  evidenceIds?: string[];
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    /** What the brief leads with, most pressing first. For people only. */
    concerns?(world: T['world'], shared: T['view']): Concern[];
  }
}
