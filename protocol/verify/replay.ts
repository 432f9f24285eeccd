import { sameJson } from '../canonical.ts';
import type { Domain } from '../domain.ts';
import { type Entry, isSimulatorChange } from '../record/entry.ts';
import { openSituation, type Situation, situationAfter } from '../record/situation.ts';
import { demand } from './failure.ts';

/** Entries that one version of the simulator wrote. */
export interface Stretch {
  fromSeq: number;
  toSeq: number;
  domainVersion: string;
}

/** Follows a record with the simulator, through the stretches that were written by a version that is at hand. */
export class Replay {
  /** After the entries followed so far. Null while their version of the simulator is not at hand. */
  situation: Situation | null = null;
  checkedAny = false;
  readonly unchecked: Stretch[] = [];
  readonly #opening: Entry<'incident.opened'>;
  readonly #domains: readonly Domain[];
  readonly #entries: Entry[] = [];
  #version = '';

  constructor(opening: Entry<'incident.opened'>, domains: readonly Domain[]) {
    this.#opening = opening;
    this.#domains = domains.filter(({ id }) => id === opening.data.domain);
    this.#begin(opening.seq, opening.data.domainVersion);
    if (!this.situation) return;
    const { domain, scenario } = (this.situation as Situation).setting;
    const ids = [opening.data.agents, domain.roster(scenario)].map((agents) => agents.map(({ id }) => id));
    demand(sameJson(ids[0], ids[1]), "its agents are not the scenario's");
  }

  follow(entry: Entry): void {
    this.#entries.push(entry);
    const stretch = this.unchecked.at(-1);
    if (isSimulatorChange(entry)) {
      demand(entry.data.domainVersion !== this.#version, 'the simulator changes to the version that it had');
      this.#begin(entry.seq, entry.data.domainVersion);
    } else if (this.situation) this.situation = situationAfter(this.situation, entry);
    else if (stretch) stretch.toSeq = entry.seq;
  }

  /** A new version builds its world from the whole record so far, as it did when it took the incident over. */
  #begin(seq: number, domainVersion: string): void {
    this.#version = domainVersion;
    const domain = this.#domains.find(({ version }) => version === domainVersion);
    try {
      this.situation = domain ? this.#entries.reduce(situationAfter, openSituation(domain, this.#opening.data)) : null;
    } catch (error) {
      // A version that cannot read its predecessor's entries could write no figure either.
      if (seq === this.#opening.seq) throw error;
      this.situation = null;
    }
    if (this.situation) this.checkedAny = true;
    else this.unchecked.push({ fromSeq: seq, toSeq: seq, domainVersion });
  }
}
