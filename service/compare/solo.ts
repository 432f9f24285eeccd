import type { Baseline } from '../../protocol/comparison.ts';
import type { Domain, Observation } from '../../protocol/domain.ts';
import type { Evidence, Scenario, ScriptItem } from '../../protocol/scenario.ts';

/** Far beyond what any scenario needs. It ends a run whose domain raises news for ever. */
const MOST_STEPS = 1_000_000;

interface SoloRun {
  domain: Domain;
  scenario: Scenario;
  seed: number;
  baseline: Baseline;
}

/** Runs a scenario under one planner, with the incident's order of events and no negotiation. Gives the last world. */
export function runSolo(run: SoloRun): unknown {
  const solo = new Solo(run);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    if (!solo.step()) return solo.finish();
  }
  throw new Error(`The baseline ${run.baseline.id} had not ended after ${MOST_STEPS} steps.`);
}

class Solo {
  readonly #domain: Domain;
  readonly #baseline: Baseline;
  #world: unknown;
  #script: ScriptItem[];
  #seconds = 0;
  #rounds = 0;
  #undecided = true;

  constructor({ domain, scenario, seed, baseline }: SoloRun) {
    const world = domain.open(scenario, seed);
    this.#domain = domain;
    this.#baseline = baseline;
    this.#world = baseline.prepare ? baseline.prepare(world) : world;
    this.#script = scenario.script;
  }

  /** Says whether there was anything left to do. */
  step(): boolean {
    if (!this.#undecided) return this.#applyDue() || this.#moveOn() || this.#applyScript((_item, index) => index === 0);
    this.#undecided = false;
    this.#decide();
    return true;
  }

  finish(): unknown {
    const endSeconds = this.#domain.endSeconds(this.#world);
    return endSeconds > this.#seconds ? this.#domain.advance(this.#world, endSeconds, this.#heard()) : this.#world;
  }

  #heard(): Observation[] {
    return this.#domain.observations(this.#world).filter((observation) => this.#baseline.hears(observation));
  }

  #decide(): void {
    const domain = this.#domain;
    if (!domain.agenda(domain.publicView(this.#world))) return;
    this.#rounds += 1;
    // Evidence that would have interrupted this round reaches the planner before it decides, too.
    this.#applyScript(({ after }) => after?.round === this.#rounds);
    if (this.#undecided) return;
    const view = domain.withObservations(domain.publicView(this.#world), this.#heard());
    const plan = domain.normalise(view, this.#baseline.plan(view));
    const feasible = domain.forecast(view, plan).violations.length === 0;
    this.#world = domain.commit(this.#world, feasible ? plan : domain.hold(view));
  }

  #applyDue(): boolean {
    const news = this.#domain.news?.(this.#world, this.#heard()) ?? [];
    for (const evidence of news) this.#apply({ ...evidence, id: `system:${evidence.id}` });
    return this.#applyScript(({ atSeconds = Infinity }) => atSeconds <= this.#seconds) || news.length > 0;
  }

  #moveOn(): boolean {
    const times = [this.#domain.nextNewsSeconds?.(this.#world), ...this.#script.map(({ atSeconds }) => atSeconds)];
    const next = Math.min(...times.map((seconds) => (seconds && seconds > this.#seconds ? seconds : Infinity)));
    if (next === Infinity) return false;
    this.#world = this.#domain.advance(this.#world, next, this.#heard());
    this.#seconds = next;
    return true;
  }

  #applyScript(isDue: (item: ScriptItem, index: number) => boolean): boolean {
    const due = this.#script.filter(isDue);
    if (due.length > 0) this.#script = this.#script.filter((item) => !due.includes(item));
    for (const { evidence } of due) this.#apply(evidence);
    return due.length > 0;
  }

  #apply(evidence: Evidence): void {
    const applied = this.#domain.applyEvidence(this.#world, evidence);
    if (applied.result !== 'rejected') this.#world = applied.world ?? this.#world;
    if (applied.result === 'bumped') this.#undecided = true;
  }
}
