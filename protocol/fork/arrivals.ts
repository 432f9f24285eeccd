import { type DataOf, type Entry, isSimulatorChange } from '../record/entry.ts';
import type { Scenario } from '../scenario.ts';
import { type Arrival, type EvidenceArrival, FORK_ID_PREFIX, type Moment } from './shape.ts';

const CLOSE_ID = `${FORK_ID_PREFIX}close`;

interface Reading {
  opening: DataOf<'incident.opened'>;
  /** These three are as they stood where the later entries begin. */
  timeSeconds: number;
  wantsRound: boolean;
  escalations: DataOf<'escalation.raised'>[];
  /** Evidence that is left out, and how many pieces are put first. Moments are counted as the fork will count them. */
  without: ReadonlySet<string>;
  added: number;
}

type EvidenceEntry = Entry<'state.bumped' | 'evidence.noted' | 'evidence.rejected' | 'evidence.queued'>;

/**
 * What came to the parent from outside after the fork's start, each with its moment. News and evidence that is scripted for
 * a time are not listed, since they come by themselves.
 */
export function arrivalsIn(later: readonly Entry[], reading: Reading): Arrival[] {
  const course = new Course(later, reading);
  for (const entry of later) course.follow(entry);
  return course.finish();
}

class Course {
  readonly #arrivals: Arrival[] = [];
  readonly #reading: Reading;
  readonly #seen = new Set<string>();
  readonly #timed: Set<string>;
  readonly #raised: Map<string, DataOf<'escalation.raised'>>;
  /** Rounds that came to nothing: they were interrupted, or cut short by the close. */
  readonly #lost: Set<number | null>;
  /** Evidence that was noted in an interrupted round. The round that takes its place does not see it either. */
  #unseen: Arrival[] = [];
  #now: Required<Omit<Moment, 'exchange'>>;
  #exchange: number | null = null;
  #closing = false;

  constructor(later: readonly Entry[], reading: Reading) {
    const { script } = reading.opening.scenario as Scenario;
    const isLost = (entry: Entry): boolean =>
      entry.type === 'incident.closing' || (entry.type === 'round.ended' && entry.data.interrupted === true);
    this.#reading = reading;
    this.#timed = new Set(script.flatMap(({ after, evidence }) => (after ? [] : evidence.id)));
    // A fork can start among pieces that were due together. The rest then come before its first round, as they did.
    for (const { data } of reading.wantsRound ? later : []) {
      if (!('evidence' in data)) break;
      this.#timed.delete(data.evidence.id);
    }
    this.#raised = new Map(reading.escalations.map((raised) => [raised.escalationId, raised]));
    this.#lost = new Set(later.filter(isLost).flatMap(({ round }) => round ?? []));
    this.#now = { atSeconds: reading.timeSeconds, evidenceCount: reading.added, rounds: 0 };
  }

  follow(entry: Entry): void {
    switch (entry.type) {
      case 'time.advanced':
        if (!this.#closing) this.#now.atSeconds = entry.data.toSeconds;
        break;
      case 'round.started':
        if (this.#lost.has(entry.round)) break;
        this.#now.rounds += 1;
        this.#exchange = 0;
        for (const arrival of this.#unseen.splice(0)) Object.assign(arrival, { rounds: this.#now.rounds, exchange: 0 });
        break;
      case 'exchange.ended':
        if (this.#exchange !== null) this.#exchange = entry.data.exchange;
        break;
      case 'round.ended':
        this.#exchange = null;
        break;
      case 'escalation.raised':
        this.#raised.set(entry.data.escalationId, entry.data);
        break;
      case 'escalation.decided':
        this.#decide(entry.data);
        break;
      case 'incident.closing':
        this.#closing = true;
        break;
      case 'state.bumped':
      case 'evidence.noted':
      case 'evidence.rejected':
      case 'evidence.queued':
        if (!isSimulatorChange(entry)) this.#take(entry);
        break;
    }
  }

  finish(): Arrival[] {
    return this.#closing ? [...this.#arrivals, { id: CLOSE_ID, ...this.#now, close: true }] : this.#arrivals;
  }

  #take({ type, round, data: { evidence, source, by } }: EvidenceEntry): void {
    const { id } = evidence;
    const isLost = this.#lost.has(round);
    if (this.#reading.without.has(id) || (type === 'evidence.queued' && isLost)) return;
    if (type === 'state.bumped') this.#unseen = [];
    if (source !== 'system' && !this.#timed.has(id) && !this.#seen.has(id)) {
      const inRound = this.#exchange !== null && { exchange: this.#exchange };
      const arrival: EvidenceArrival = { id, ...this.#now, ...inRound, evidence, ...(by !== undefined && { by }) };
      this.#arrivals.push(arrival);
      if (isLost) this.#unseen.push(arrival);
    }
    this.#seen.add(id);
    if (type === 'state.bumped' || type === 'evidence.noted') this.#now.evidenceCount += 1;
  }

  /** The answer to a question is not listed here, since the evidence that follows it is. */
  #decide({ escalationId, choice, by, reason }: DataOf<'escalation.decided'>): void {
    const escalation = this.#raised.get(escalationId);
    if (escalation?.subject !== null) return;
    const plan = escalation.options.find(({ id }) => id === choice)?.plan;
    const why = `As ${by} decided in ${this.#reading.opening.incidentId}: ${reason}`;
    const decision = { subject: null, choice, ...(plan !== undefined && { plan }), reason: why };
    this.#arrivals.push({ id: `${FORK_ID_PREFIX}decision-${this.#arrivals.length + 1}`, ...this.#now, decision });
  }
}
