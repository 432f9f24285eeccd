import { sameJson } from '../../protocol/canonical.ts';
import { acceptanceFaults, type Forecast, gateFaults, shortfall } from '../../protocol/forecast.ts';
import { isProposal } from '../../protocol/message.ts';
import type { Toolbox } from '../toolbox.ts';
import { fewestCites, objectionTo } from './respond.ts';

interface Candidate {
  plan: unknown;
  forecast: Forecast;
}

/** The plans of the agent's own search that, for all it knows, could be agreed and pass the gate. Best first. */
export function viableCandidates(tools: Toolbox, concession: number): Candidate[] {
  const { self, world } = tools.view;
  return tools
    .shortlist(concession)
    .map((plan) => tools.domain.normalise(world, plan))
    .map((plan) => ({ plan, forecast: tools.evaluatePlan(plan) }))
    .filter(({ forecast }) => gateFaults(forecast).length === 0 && acceptanceFaults(forecast, self.id).length === 0);
}

/** Proposes the best candidate that nobody has tried, if it is worth the others' time. */
export function propose(tools: Toolbox, candidates: Candidate[], concession: number): boolean {
  const { self, messages, exchange } = tools.view;
  const tabled = messages.filter(isProposal).map(({ plan }) => plan);
  const untried = candidates.filter(({ plan }) => !tabled.some((other) => sameJson(other, plan)));
  const suitsAll = ({ forecast }: Candidate): boolean =>
    forecast.targets.every((target) => !target.hard || shortfall(target, concession) === 0);
  // An agent opens with its own first choice, and after that offers only what the others could take.
  const choice = exchange === 1 ? untried[0] : untried.find(suitsAll);
  if (!choice || tools.validatePlan(choice.plan).length > 0) return false;

  const { plan } = choice;
  const cites = fewestCites(tools, (fewer) => gateFaults(tools.evaluatePlan(plan, fewer)).length === 0);
  const receipt = tools.submitMessage(
    tabled.length === 0
      ? { kind: 'PROPOSE', plan, cites, text: 'This is the best plan that I found for my objective.' }
      : { kind: 'COUNTERPROPOSE', plan, cites, text: 'This is my best plan that what we know does not rule out.' },
  );
  if (
    receipt.sent &&
    objectionTo(tools, plan, concession) === null &&
    tools.view.voters.some(({ id }) => id === self.id)
  ) {
    tools.submitMessage({ kind: 'ACCEPT', planHash: receipt.planHash, text: 'I stand by my proposal.' });
  }
  return receipt.sent;
}
