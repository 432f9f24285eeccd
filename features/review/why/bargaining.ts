import { amountOf } from '../../../domains/kit/measures.ts';
import { describeMiss, type Forecast, missesFloor, shortfall, type Target } from '../../../protocol/forecast.ts';
import { isProposal } from '../../../protocol/message.ts';
import type { Entry } from '../../../protocol/record/entry.ts';
import type { Setting } from '../../../protocol/record/situation.ts';
import type { Board, Proposal } from '../../../service/shapes/board.ts';
import type { BriefingStatement } from '../shapes.ts';
import { namesOf, planName, sentence } from './wording.ts';

export type Said = Entry<'message'>;

/** The floors that a plan breaks, each with whose it is, or what makes it impossible. */
export function faultsOf(setting: Setting, { violations, targets }: Forecast): string[] {
  const broken = targets.filter(missesFloor).map((target) => {
    const whose = target.agent === null ? "the group's floor" : `the floor of ${namesOf(setting, [target.agent])}`;
    return `it breaks ${whose}: ${describeMiss(target)}`;
  });
  return [
    ...[...new Set(violations.map(({ message }) => message))].map((message) => `it cannot be carried out: ${message}`),
    ...broken,
  ].map(sentence);
}

export function whyLost(
  setting: Setting,
  { voters }: Board,
  { planHash, summary, proposedBy, seq, forecast, cells }: Proposal,
): BriefingStatement {
  const missing = voters.filter(
    (voter) => !cells.some(({ agent, stance }) => agent === voter && stance === 'accepted'),
  );
  const faults = faultsOf(setting, forecast);
  const unaccepted =
    missing.length > 0
      ? `${namesOf(setting, missing)} did not accept it`
      : 'all accepted it, and the tie-break took the other';
  const why = faults.length > 0 ? faults.join(' ') : `It breaks no floor that is known, but ${unaccepted}.`;
  const against = cells
    .filter(({ stance }) => stance === 'challenged' || stance === 'withdrawn')
    .map((cell) => cell.seq);
  return {
    text: `${sentence(`${planName(planHash)}, from ${namesOf(setting, [proposedBy])}: ${summary}`)} ${why}`,
    entries: [seq, ...against],
  };
}

/** Both plans are forecast on the same view: that at the end of the round. */
export function concessionOf(
  setting: Setting,
  { proposals }: Board,
  said: Said[],
  agent: string,
  commit: Entry<'plan.committed'>,
): BriefingStatement {
  const name = namesOf(setting, [agent]);
  const own = said.filter(({ data: { envelope } }) => envelope.from === agent);
  const first = own.find(({ data: { envelope } }) => isProposal(envelope) || envelope.kind === 'ACCEPT');
  const wanted = proposals.find(({ planHash }) => planHash === first?.data.envelope.planHash);
  const { forecast, planHash, acceptedBy, basis } = commit.data;
  const did = first && isProposal(first.data.envelope) ? 'put forward' : 'accepted';
  const entries = [...(first ? [first.seq] : []), commit.seq];
  const targets = forecast.targets.filter((target) => target.agent === agent);
  if (basis === 'agreement' && !acceptedBy.includes(agent))
    return { text: `${name} did not accept it, and was outvoted.`, entries };
  if (wanted?.planHash === planHash) return { text: `${name} got the plan that it first ${did}.`, entries };
  if (targets.length === 0)
    return { text: `What ${name} gave up is not known, since none of its targets is in the open.`, entries };

  const losses = targets.flatMap((target) => {
    const before = wanted?.forecast.targets.find(({ id }) => id === target.id);
    if (!before || !isWorse(target, before)) return [];
    return `${target.label} from ${amountOf(before.value, target.unit)} to ${amountOf(target.value, target.unit)}`;
  });
  if (losses.length > 0 && wanted)
    return { text: `${name} gave up ${planName(wanted.planHash)}, which takes ${losses.join(', and ')}.`, entries };
  const short = targets.filter((target) => shortfall(target, 0) > 0).map(describeMiss);
  const kept = wanted
    ? `${name} lost nothing against ${planName(wanted.planHash)}, which it first ${did}.`
    : `${name} put no plan forward.`;
  return { text: short.length > 0 ? `${kept} It stays short of its aim: ${short.join('; ')}.` : kept, entries };
}

function isWorse({ better, value }: Target, than: Target): boolean {
  return better === 'lower' ? value > than.value : value < than.value;
}
