import type { DomainTypes } from '../../../protocol/domain.ts';
import type { ReportedEvent } from './events.ts';
import type { Claim, Vocabulary } from './vocabulary.ts';

type Types = Pick<DomainTypes, 'scenario' | 'world' | 'view' | 'evidence'>;

/** A person's report, typed or spoken, once it has been read. */
export interface WordedReport extends Claim {
  id: string;
  reporter: string;
  text: string;
  /** Whether anybody is hurt, if the reporter has said. */
  hurt?: boolean;
}

/** What a domain supplies to take reports in people's own words, and to show them merged. */
export interface ReportReader<T extends Types = Types> {
  vocabulary(scenario: T['scenario']): Vocabulary;
  /** It reads the scenario and not the world, so that a retry makes the same evidence. */
  evidence(scenario: T['scenario'], report: WordedReport): T['evidence'];
  /** For people only. */
  events(world: T['world'], shared: T['view']): ReportedEvent[];
}

declare module '../../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    reports?: ReportReader<Pick<T, keyof Types>>;
  }
}
