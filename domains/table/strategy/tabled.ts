import { isProposal } from '../../../protocol/message.ts';
import { acceptorsOf } from '../../../protocol/tally.ts';
import type { AgentView } from '../../../protocol/view.ts';
import { picksOf } from '../deals.ts';
import { planSchema } from '../schema.ts';
import type { DealSpace, Picks } from '../space.ts';
import type { TableView } from '../world.ts';

export interface TabledDeal {
  deal: number;
  picks: Picks;
  planHash: string;
  /** The exchange in which it was first proposed. The others can answer from the next one. */
  since: number;
  /** By party, the exchange in which it first proposed or accepted the deal. */
  backedIn: Map<string, number>;
  acceptedBy: string[];
}

/** The round's whole deals, by their numbers, so that nothing depends on whose turn was written first. */
export function tabledDeals(view: TableView, space: DealSpace, { messages, tally }: AgentView): TabledDeal[] {
  const byHash = new Map<string, TabledDeal>();
  for (const message of messages) {
    const { kind, from, exchange, planHash = '' } = message;
    const plan = isProposal(message) && !byHash.has(planHash) && planSchema.parse(message.plan);
    if (plan && plan.choices.length > 0) {
      const [picks, acceptedBy] = [picksOf(view, plan), acceptorsOf(tally, planHash)];
      byHash.set(planHash, {
        deal: space.numberOf(picks),
        picks,
        planHash,
        since: exchange,
        backedIn: new Map(),
        acceptedBy,
      });
    }
    const backedIn = byHash.get(planHash)?.backedIn;
    if ((kind === 'ACCEPT' || isProposal(message)) && !backedIn?.has(from)) backedIn?.set(from, exchange);
  }
  return [...byHash.values()].sort((a, b) => a.deal - b.deal);
}

/** What a party does in one turn. */
export interface Offers {
  /** Deals that are not on the table yet. */
  propose: Picks[];
  /** Fairest first, which counts in a tie. They may be among those. */
  accept: Picks[];
}
