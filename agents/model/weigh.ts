import { acceptanceFaults, type Forecast, gateFaults, type Violation } from '../../protocol/forecast.ts';
import { fewestCites, figuresDiffer } from '../rules/disclose.ts';
import type { Toolbox } from '../toolbox.ts';
import { cut } from './quote.ts';

const SUMMARY_LENGTH = 1_000;
const FAULTS_SHOWN = 4;

/** A plan as a prompt or a tool's result shows it. */
export interface WeighedPlan {
  summary: string;
  /** By target id. */
  figures: Record<string, number>;
  /** What is wrong, by its code. */
  faults?: Record<string, string>;
}

/** What rules a plan out for this agent, or for the gate: one fault of each code. */
function faultsOf(tools: Toolbox, forecast: Forecast): Violation[] {
  const all = [...acceptanceFaults(forecast, tools.view.self.id), ...gateFaults(forecast)];
  return [...new Map(all.map((fault) => [fault.code, fault])).values()];
}

export function weigh(tools: Toolbox, plan: unknown, forecast: Forecast): WeighedPlan {
  const faults = faultsOf(tools, forecast)
    .slice(0, FAULTS_SHOWN)
    .map(({ code, message }) => {
      // A prompt lists each target once, with its label.
      const missed = forecast.targets.find(({ id }) => id === code);
      return [code, missed ? `${missed.value} misses the floor of ${missed.floor}` : message];
    });
  return {
    summary: cut(tools.describePlan(plan), SUMMARY_LENGTH),
    figures: Object.fromEntries(forecast.targets.map(({ id, value }) => [id, value])),
    ...(faults.length > 0 && { faults: Object.fromEntries(faults) }),
  };
}

/** The challenge that would show the others a fault that only this agent can see, disclosing as little as it can. */
export function secretChallenge(
  tools: Toolbox,
  plan: unknown,
  forecast: Forecast,
): { grounds: string; cites: string[] } | undefined {
  const shown = (cites: string[]): string[] => faultsOf(tools, tools.evaluatePlan(plan, cites)).map(({ code }) => code);
  const faults = faultsOf(tools, forecast);
  const known = faults.length > 0 ? shown([]) : [];
  const grounds = faults.find(({ code }) => !known.includes(code))?.code;
  if (grounds === undefined) return undefined;
  return { grounds, cites: fewestCites(tools, (cites) => shown(cites).includes(grounds)) };
}

/** What the others must be told to see that this plan passes the gate, and to see its figures as this agent does. */
export function citesNeeded(tools: Toolbox, plan: unknown, own: Forecast): string[] {
  return fewestCites(tools, (cites) => {
    const seen = tools.evaluatePlan(plan, cites);
    return gateFaults(seen).length === 0 && !figuresDiffer(own, seen);
  });
}
