import { mean } from 'd3-array';
import { arrivalsIn } from '../../../protocol/fork/arrivals.ts';
import { closingAnew, stillToCome } from '../../../protocol/fork/describe.ts';
import { FIRST_START, type Fork, NO_CHANGES } from '../../../protocol/fork/shape.ts';
import { defineJob } from '../../../protocol/job.ts';
import type { Situation } from '../../../protocol/record/situation.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { HOLD } from '../../../protocol/standing-options.ts';
import { InProcessIncident } from '../../../service/in-process/incident.ts';
import type { Archive } from '../../../service/process/archive.ts';
import { RecordCache } from '../../../service/viewing/cache.ts';
import { meanOf } from '../../compare/paired.ts';
import { numbersIn } from '../figures.ts';
import type { Leg } from './course.ts';

/** A run that still asks after this many answers is not going to end. */
const ANSWERS_AT_MOST = 200;

interface Repeat {
  outcome: unknown;
  stoodIn: boolean;
}

export interface Repeats {
  standIns: number;
  byName: Map<string, { a: number; b: number; difference: NonNullable<ReturnType<typeof meanOf>> }>;
}

const repeats = new RecordCache<Repeat>(2_000);

/** @public A simulator thread imports it. */
export const repeatJob = defineJob(
  import.meta.url,
  async function repeat({ setting }: Situation, { fork, seed }: { fork: Fork; seed: number }): Promise<Repeat> {
    const forkedFrom = { incidentId: setting.opening.incidentId, seq: 1, hash: '0'.repeat(64) };
    const run = await new InProcessIncident({ ...setting, seed, forked: { forkedFrom, fork } }).run();
    let stoodIn = false;
    for (let count = 1; !run.situation.head.closed && count <= ANSWERS_AT_MOST; count++) {
      const [open] = run.situation.escalations;
      if (!open || (await run.leaveUnanswered())) continue;
      const { escalationId, stateVersion, subject, options } = open;
      const decision = {
        id: `stand-in-${count}`,
        escalationId,
        stateVersion,
        choice: subject === null ? HOLD.id : (options[0]?.id ?? ''),
      };
      await run.request(decision.id, { kind: 'decision', decision, reason: 'Nobody is there to ask.', by: 'muster' });
      stoodIn = true;
    }
    return { outcome: run.situation.outcome, stoodIn };
  },
);

/**
 * Runs each branch again from the very start, with rule agents, on the same seeds. Each meets its own outside evidence at the
 * same simulated times, so on one seed the two differ only by what tells the branches apart.
 */
export async function repeatBoth(
  archive: Archive,
  branches: [Leg[], Leg[]],
  count: number,
  signal?: AbortSignal,
): Promise<Repeats> {
  if (differOnlyInAgents(branches))
    throw new Refusal(
      'invalid',
      'They differ only in their agents, and a repeat gives every seat to rules. Use "muster compare" to weigh agents over seeds.',
    );
  const first = branches[0][0]?.opening.seed ?? 0;
  const seeds = Array.from({ length: count }, (_seed, index) => (first + index) % 2 ** 32);
  const runs: Repeat[][] = [];
  for (const legs of branches) {
    const [fork, last] = [fromTheStart(legs), legs.at(-1)];
    const [id = '', length = 0] = [last?.opening.incidentId, last?.entries.length];
    const own: Repeat[] = [];
    for (const seed of seeds) {
      const options = { at: { seq: 1 }, lane: 'long', ...(signal && { signal }) } as const;
      own.push(
        await repeats.get(archive, [id, length, seed], () =>
          archive.simulators.run(repeatJob, id, { fork, seed }, options),
        ),
      );
    }
    runs.push(own);
  }
  const [a = [], b = []] = runs.map((own) => own.map(({ outcome }) => numbersIn(outcome)));
  const byName: Repeats['byName'] = new Map();
  for (const name of new Set(a.flatMap((numbers) => [...numbers.keys()]))) {
    const pairs = a
      .map((numbers, index) => [numbers.get(name), b[index]?.get(name)])
      .filter((pair): pair is [number, number] => !pair.includes(undefined));
    const difference = meanOf(pairs.map(([one, other]) => other - one));
    if (difference)
      byName.set(name, { a: mean(pairs, ([one]) => one) ?? 0, b: mean(pairs, ([, other]) => other) ?? 0, difference });
  }
  return { standIns: runs.flat().filter(({ stoodIn }) => stoodIn).length, byName };
}

function differOnlyInAgents([a, b]: [Leg[], Leg[]]): boolean {
  const isOn = (legs: Leg[], { opening }: Leg): boolean =>
    legs.some((leg) => leg.opening.incidentId === opening.incidentId);
  const changes = [...a, ...b]
    .filter((leg) => !isOn(a, leg) || !isOn(b, leg))
    .map(({ opening }) => opening.fork?.changes);
  return (
    changes.some((own) => own?.agents || own?.unseated) &&
    changes.every((own) => own && own.evidence.length + own.without.length === 0 && !own.choose)
  );
}

/** A branch as one fork at the first entry of its first ancestor. */
function fromTheStart(legs: Leg[]): Fork {
  const [root, last] = [legs[0]?.opening, legs.at(-1)];
  if (!root || !last || root.fork)
    throw new Refusal('conflict', 'It cannot be repeated, since an incident that it was forked from has been erased.');
  // Each leg counts its rounds from 1.
  const entries = legs.flatMap((leg, index) =>
    leg.entries.map((entry) => ({ ...entry, round: entry.round && entry.round + index * 1e6 })),
  );
  const reading = {
    opening: root,
    timeSeconds: 0,
    wantsRound: false,
    escalations: [],
    without: new Set<string>(),
    added: 0,
  };
  const arrivals = [
    ...closingAnew(arrivalsIn(entries, reading), entries, last.opening),
    ...stillToCome(last.opening, last.entries),
  ].sort((a, b) => a.atSeconds - b.atSeconds);
  const left = legs.flatMap(({ opening }) => opening.fork?.changes.without ?? []);
  return {
    changes: NO_CHANGES,
    start: FIRST_START,
    offScript: [...left, ...arrivals.map(({ id }) => id)],
    arrivals,
    parentSeq: 1,
  };
}
