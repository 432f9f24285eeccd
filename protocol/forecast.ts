import { z } from 'zod';
import { type Electorate, meetsRule } from './agreement.ts';

export const violationSchema = z.object({
  /** A stable name, such as `road-closed`, which a challenge can give as its grounds. */
  code: z.string(),
  message: z.string(),
});

const targetSchema = z.object({
  id: z.string(),
  label: z.string(),
  /** The agent that may not accept a plan below this floor, or null for a target of the whole group. */
  agent: z.string().nullable(),
  better: z.enum(['lower', 'higher']),
  value: z.number(),
  aspiration: z.number(),
  floor: z.number(),
  /** Whether the gate enforces the floor. */
  hard: z.boolean(),
  /** The metric that `value` is, where `id` is not its name. */
  metric: z.string().optional(),
  unit: z.string().optional(),
});

export const forecastSchema = z.object({
  /** Any violation makes the plan infeasible. */
  violations: z.array(violationSchema),
  metrics: z.record(z.string(), z.number()),
  targets: z.array(targetSchema),
});

export type Violation = z.infer<typeof violationSchema>;
export type Target = z.infer<typeof targetSchema>;
export type Forecast = z.infer<typeof forecastSchema>;

/** How far a target falls short of its demand: the aspiration at a concession of 0, the floor at 1. Zero when met. */
export function shortfall(target: Target, concession: number): number {
  const demand = concession >= 1 ? target.floor : target.aspiration + (target.floor - target.aspiration) * concession;
  return Math.max(0, target.better === 'lower' ? target.value - demand : demand - target.value);
}

export function missesFloor(target: Target): boolean {
  return shortfall(target, 1) > 0;
}

export function describeMiss(target: Target): string {
  const [name, bound] = missesFloor(target) ? ['floor', target.floor] : ['aspiration', target.aspiration];
  const side = target.better === 'lower' ? 'at most' : 'at least';
  const unit = target.unit ? ` ${target.unit}` : '';
  return `${target.label} is ${target.value}${unit}; the ${name} is ${side} ${bound}${unit}`;
}

function faults(forecast: Forecast, binds: (target: Target) => boolean): Violation[] {
  const missed = forecast.targets.filter((target) => binds(target) && missesFloor(target));
  return [...forecast.violations, ...missed.map((target) => ({ code: target.id, message: describeMiss(target) }))];
}

/** Why the gate would reject this plan. */
export function gateFaults(forecast: Forecast): Violation[] {
  return faults(forecast, (target) => target.hard);
}

/** Why this agent may not accept this plan. */
export function acceptanceFaults(forecast: Forecast, agent: string): Violation[] {
  return faults(forecast, (target) => target.agent === agent);
}

/** Whether the gate would pass this plan, and enough voters may accept it. */
export function canBeAgreed(forecast: Forecast, electorate: Electorate): boolean {
  const missed = forecast.targets.filter(missesFloor);
  const willing = electorate.voters.flatMap(({ id }) => (missed.some(({ agent }) => agent === id) ? [] : id));
  return forecast.violations.length === 0 && !missed.some(({ hard }) => hard) && meetsRule(electorate, willing);
}

/** What the forecast shows on these grounds (a violation's code or a target's id), or null if it shows nothing. */
export function reproduce(forecast: Forecast, grounds: string): string | null {
  const violation = forecast.violations.find(({ code }) => code === grounds);
  if (violation) return violation.message;
  const target = forecast.targets.find(({ id }) => id === grounds);
  return target && (shortfall(target, 0) > 0 || missesFloor(target)) ? describeMiss(target) : null;
}

/** At least as good on every target, and better on one. Both forecasts must be of the same view. */
export function dominates(a: Forecast, b: Forecast): boolean {
  const leads = a.targets.map((target) => {
    const other = b.targets.find(({ id }) => id === target.id)?.value ?? target.value;
    return target.better === 'lower' ? other - target.value : target.value - other;
  });
  return leads.every((lead) => lead >= 0) && leads.some((lead) => lead > 0);
}

/** A forecast without its wording, which may change between releases of one simulator version. */
export function figuresOf(forecast: Forecast): unknown {
  return {
    violations: forecast.violations.map(({ code }) => code),
    metrics: forecast.metrics,
    targets: forecast.targets.map(({ label: _label, unit: _unit, ...figures }) => figures),
  };
}
