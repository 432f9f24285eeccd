import type { Forecast, Target, Violation } from '../../protocol/forecast.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { type Danger, dangerOf, figuresOf } from './figures.ts';
import { spread } from './fire.ts';
import { medicalTarget } from './medical.ts';
import { misorders } from './orders.ts';
import type { Figures } from './scenario.ts';
import type { AGENTS, Plan } from './schema.ts';
import { type Cut, UNLIT, type WildfireView } from './state.ts';
import { Traffic } from './traffic.ts';

const TARGETS: { id: keyof Figures; agent: (typeof AGENTS)[number]; label: string }[] = [
  { id: 'unsheltered', agent: 'evacuation', label: 'the number of people left without shelter' },
  { id: 'exposure', agent: 'evacuation', label: 'exposure in person-minutes' },
  { id: 'delay', agent: 'evacuation', label: 'the mean time to shelter in minutes' },
  { id: 'burned', agent: 'fire-operations', label: 'the burned area in hectares' },
  { id: 'crewRisk', agent: 'fire-operations', label: 'crew risk in minutes near the fire' },
  { id: 'fuel', agent: 'logistics', label: 'fuel used in litres' },
  { id: 'shelterLoad', agent: 'logistics', label: 'the load of the fullest shelter in per cent' },
  { id: 'finish', agent: 'logistics', label: 'the minute at which the last vehicle stops' },
];

/** Forecasts plans on one view. The fire is the costly part, so plans with the same work on the lines share one. */
export class Forecaster {
  readonly conditions: Conditions;
  readonly #dangers = new Map<string, Danger>();

  constructor(view: WildfireView) {
    this.conditions = conditionsOf(view);
  }

  get firesRun(): number {
    return this.#dangers.size;
  }

  /** The plan must have no `misorders`. */
  forecast(plan: Plan): Forecast {
    const { minutes, targets: goals } = this.conditions.view.site;
    const { field, violations, orderedDrives } = new Traffic(this.conditions, plan, minutes);
    const danger = this.#dangerAfter(field.cuts);
    for (const { unit, road, end } of orderedDrives) {
      const lit = danger.onRoad.get(road) ?? UNLIT;
      if (lit >= end) continue;
      const message = `${unit} is on ${road} until minute ${end}, and the fire is there from minute ${lit}`;
      violations.push({ code: 'road-on-fire', message });
    }
    const metrics = figuresOf(this.conditions, field, danger, minutes);
    const targets = TARGETS.map(({ id, agent, label }): Target => {
      const { aspiration, floor } = goals[id];
      return { id, label, agent, better: 'lower', value: metrics[id], aspiration, floor, hard: true };
    });
    const medical = medicalTarget(this.conditions.view, field);
    if (!medical) return { violations, metrics, targets };
    return { violations, metrics: { ...metrics, [medical.id]: medical.value }, targets: [...targets, medical] };
  }

  #dangerAfter(cuts: Cut[]): Danger {
    const { view, land } = this.conditions;
    const { minutes } = view.site;
    // Any cell fits in one character, and so does any minute up to the end.
    let key = '';
    for (const { cell, start, end } of cuts) key += String.fromCharCode(cell, start, Math.min(end, UNLIT));
    const danger =
      this.#dangers.get(key) ??
      dangerOf(land, spread(this.conditions, cuts, view.forecastSeed, minutes).litAt, cuts, minutes);
    this.#dangers.set(key, danger);
    return danger;
  }
}

const VIOLATIONS_NAMED = 12;

export function forecastPlan(view: WildfireView, plan: Plan): Forecast {
  const forecaster = new Forecaster(view);
  const violations: Violation[] = misorders(forecaster.conditions, plan);
  const forecast = violations.length > 0 ? { violations, metrics: {}, targets: [] } : forecaster.forecast(plan);
  return { ...forecast, violations: forecast.violations.slice(0, VIOLATIONS_NAMED) };
}
