import type { Forecast } from '../../protocol/forecast.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Toolbox } from '../toolbox.ts';

/** The observations that the agent could still disclose. */
function secretsOf(tools: Toolbox): string[] {
  return tools.getLocalObservations().flatMap((known) => (known.disclosed || known.private ? [] : [known.id]));
}

/** An agent discloses only what its point needs: it leaves out each observation without which the point still holds. */
export function fewestCites(tools: Toolbox, holds: (cites: string[]) => boolean): string[] {
  if (holds([])) return [];
  const secrets = secretsOf(tools);
  return secrets.reduce((cites, id) => {
    const fewer = cites.filter((other) => other !== id);
    return fewer.length > 0 && holds(fewer) ? fewer : cites;
  }, secrets);
}

/** Whether two forecasts of one plan disagree on a hard target. One that only a secret reveals misleads nobody. */
export function figuresDiffer(own: Forecast, seen: Forecast): boolean {
  return seen.targets.some(({ id, hard, value }) => hard && own.targets.some((t) => t.id === id && t.value !== value));
}

/** What the agent must cite for the others to see a plan's figures as it does. */
export function citesForFigures(tools: Toolbox, plan: unknown): string[] {
  const own = tools.evaluatePlan(plan);
  return fewestCites(tools, (cites) => {
    const seen = tools.evaluatePlan(plan, cites);
    return seen.violations.length === own.violations.length && !figuresDiffer(own, seen);
  });
}

/** An agent does not let the others weigh a plan on figures that it knows to be wrong. */
export function correctFigures(tools: Toolbox, plan: unknown): void {
  if (secretsOf(tools).length === 0) return;
  const cites = citesForFigures(tools, plan);
  if (cites.length === 0) return;
  tools.submitMessage({ kind: 'SHARE_EVIDENCE', cites, text: 'This changes the figures of a plan on the table.' });
}

export function share(tools: Toolbox, text: string): void {
  const cites = secretsOf(tools).slice(0, LIMITS.citesPerMessage);
  if (cites.length > 0) tools.submitMessage({ kind: 'SHARE_EVIDENCE', cites, text });
}
