import type { Seat, WeighedPlan } from '../../api/types.ts';
import type { Drafted } from './context.tsx';

export const keyOf = (kind: string, { plan }: WeighedPlan): string => `${kind} ${JSON.stringify(plan)}`;

const VERBS = { PROPOSE: 'Propose', ACCEPT: 'Accept', WITHDRAW: 'Withdraw from', CHALLENGE: 'Challenge' } as const;

/** A message about a plan. `name` is how the page calls that plan. */
export function moveOn(kind: keyof typeof VERBS, weighed: WeighedPlan, name: string): Drafted {
  return { key: keyOf(kind, weighed), label: `${VERBS[kind]} ${name}`, speech: { kind, text: '', plan: weighed.plan } };
}

/** A plan is proposed before it is accepted or challenged, and what is disclosed comes before all that rests on it. */
export function inSendingOrder(drafts: Drafted[]): Drafted[] {
  const rank = ({ speech: { kind } }: Drafted): number => ['PROPOSE', 'SHARE_EVIDENCE'].indexOf(kind);
  return drafts.toSorted((a, b) => rank(b) - rank(a));
}

/** Whoever proposes a plan usually wants it, so its acceptance is drafted too. They can still take that out. */
export function proposal({ round }: Seat, weighed: WeighedPlan, name: string): Drafted[] {
  const mayAccept = round?.votes && weighed.faults.length === 0;
  return [moveOn('PROPOSE', weighed, name), ...(mayAccept ? [moveOn('ACCEPT', weighed, name)] : [])];
}
