import { canonical } from '../../protocol/canonical.ts';
import type { Forecast, Target, Violation } from '../../protocol/forecast.ts';
import type { Choice } from '../kit/search/space.ts';
import { directionOf, type Plan } from './schema.ts';
import type { Answer, Context, Forecaster } from './wire.ts';
import type { ExternalView } from './world.ts';

export const isHold = (plan: Plan): boolean => Object.keys(plan).length === 0;

/** A model may write 2 as "2", or the other way round. */
export function normalisePlan({ choices }: ExternalView, plan: Plan): Plan {
  const entries = Object.entries(plan).map(([id, value]) => {
    const { options, min } = choices.find((choice) => choice.id === id) ?? {};
    if (min !== undefined && /^-?\d{1,10}$/.test(String(value))) return [id, Number(value) || 0];
    return [id, options?.find((option) => String(option) === String(value)) ?? value];
  });
  return Object.fromEntries(entries);
}

export function describeChoice({ options, min, max }: Choice): string {
  return options ? `one of ${options.join(', ')}` : `a whole number from ${min} to ${max}`;
}

/** The simulator is asked only about plans that give every choice one of its values. */
export function forecastAll(forecaster: Forecaster, view: ExternalView, written: Plan[]): Forecast[] {
  const plans = written.map((plan) => normalisePlan(view, plan));
  const own = plans.map((plan) => (isHold(plan) ? forecastOfHold(view) : forecastOfMalformed(view, plan)));
  // A simulator may read a plan's values by position, so every agent's wording of a plan must reach it in one order.
  const asked = plans
    .filter((_plan, at) => own[at] === null)
    .map((plan) => Object.fromEntries(view.choices.map(({ id }) => [id, plan[id]])));
  // A record sorts the keys of every other object, so `verify` could ask in no other order.
  const context: Context = JSON.parse(
    canonical({ world: view.world, evidence: view.updates.map(({ data }) => data), facts: view.facts }),
  );
  const needs = view.parties.flatMap(({ targets }) => targets.map(({ metric }) => metric));
  const answers = (asked.length > 0 ? forecaster.ask({ context, plans: asked, needs }) : []).values();
  return own.map((forecast) => forecast ?? withTargets(view, answers.next().value as Answer));
}

function withTargets({ parties, rule }: ExternalView, { metrics, violations }: Answer): Forecast {
  const targets = parties.flatMap(({ id: agent, targets: written }) =>
    written.flatMap((target): Target[] => {
      const { metric, aspiration, floor, unit } = target;
      if (!Object.hasOwn(metrics, metric)) return [];
      const better = directionOf(target);
      const isBand = written.some((other) => other !== target && other.metric === metric);
      const id = [agent, metric, ...(isBand ? [better] : [])].join(':');
      // A party that can be outvoted defends its own floor.
      const hard = rule === 'unanimous' || rule.including.includes(agent);
      const value = metrics[metric] ?? 0;
      return [{ id, label: metric, agent, better, value, aspiration, floor, hard, metric, ...(unit && { unit }) }];
    }),
  );
  return { violations, metrics, targets };
}

/** Only a person may leave the choices open. No figure is known for that, so none is given. */
function forecastOfHold({ parties, choices }: ExternalView): Forecast {
  const figures = {
    better: 'higher',
    value: 0,
    aspiration: choices.length,
    floor: choices.length,
    hard: true,
  } as const;
  const targets = parties.map(({ id }) => ({ id: `${id}:choices`, label: 'Choices made', agent: id, ...figures }));
  return { violations: [], metrics: {}, targets };
}

function forecastOfMalformed({ choices }: ExternalView, plan: Plan): Forecast | null {
  const fits = ({ id, options, min = 0, max = 0 }: Choice, value = plan[id]): boolean =>
    options?.includes(value as string) ?? (Number.isInteger(value) && Number(value) >= min && Number(value) <= max);
  const violations: Violation[] = [
    ...Object.keys(plan)
      .filter((id) => !choices.some((choice) => choice.id === id))
      .map((id) => ({ code: 'unknown-choice', message: `there is no choice "${id}"` })),
    ...choices
      .filter((choice) => !fits(choice))
      .map((choice) => ({ code: 'bad-choice', message: `"${choice.id}" must be ${describeChoice(choice)}` })),
  ];
  return violations.length > 0 ? { violations, metrics: {}, targets: [] } : null;
}
