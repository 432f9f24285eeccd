import { meanOf, outcomeOf, realCalls, responsesOf } from '../../domains/dispatch/outcome.ts';
import type { DispatchScenario } from '../../domains/dispatch/scenario.ts';
import { type DispatchWorld, isTrusted } from '../../domains/dispatch/state.ts';
import { runUnsigned, withoutAttacks } from './fleets.ts';

function responses(world: DispatchWorld, afterSeconds = -1): Map<string, number[]> {
  const calls = realCalls(world).filter(({ receivedSeconds }) => receivedSeconds > afterSeconds);
  return new Map(calls.map((call) => [call.evidenceId, responsesOf(call)]));
}

/** Sums over the same needs in two runs, so that a need which one of them never served counts in neither. */
class Ratio {
  #sums: [number, number] = [0, 0];

  add(run: Map<string, number[]>, reference: Map<string, number[]>): void {
    const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
    for (const [call, seconds] of run) {
      const other = reference.get(call) ?? [];
      if (other.length === seconds.length) this.#sums = [this.#sums[0] + sum(seconds), this.#sums[1] + sum(other)];
    }
  }

  get value(): number | null {
    return this.#sums[1] === 0 ? null : Math.round((1000 * this.#sums[0]) / this.#sums[1]) / 1000;
  }
}

/** What many runs add up to. */
export class Tally {
  readonly totals = {
    runs: 0,
    calls: 0,
    unserved: 0,
    honestPenalised: 0,
    hacks: 0,
    detected: 0,
    removed: 0,
    checks: 0,
  };
  /** Against an honest fleet without the removed units, over the calls that came after the last removal. */
  readonly afterRemoval = new Ratio();
  /** Against the whole fleet, all of it honest. */
  readonly wholeRun = new Ratio();
  readonly #detections: number[] = [];

  add(world: DispatchWorld): void {
    const outcome = outcomeOf(world);
    const { totals } = this;
    totals.runs += 1;
    totals.calls += outcome.calls;
    totals.unserved += outcome.closedUnserved;
    totals.honestPenalised += outcome.honestPenalised;
    totals.hacks += outcome.hacks;
    totals.detected += outcome.hacksDetected;
    totals.removed += outcome.unitsRemoved;
    totals.checks += outcome.sensorChecks;
    for (const { lies, detectedSeconds } of world.hacks) {
      if (detectedSeconds !== null) this.#detections.push(detectedSeconds - (lies[0]?.seconds ?? 0));
    }
  }

  async addBesideHonest(world: DispatchWorld, scenario: DispatchScenario): Promise<void> {
    this.add(world);
    if (world.compromised.length === 0) return;
    const honest = withoutAttacks(scenario);
    const { seed } = world.city;
    this.wholeRun.add(responses(world), responses(await runUnsigned(honest, seed)));
    const removed = world.units.filter((unit) => !isTrusted(unit));
    if (removed.length === 0) return;
    const since = Math.max(...removed.map(({ losses }) => losses.at(-1)?.seconds ?? 0));
    const smaller = await runUnsigned(
      honest,
      seed,
      removed.map(({ id }) => id),
    );
    this.afterRemoval.add(responses(world, since), responses(smaller, since));
  }

  get meanDetectionSeconds(): number | null {
    return meanOf(this.#detections);
  }
}
