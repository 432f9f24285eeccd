import { canAgreeWithout } from '../../protocol/agreement.ts';
import type { Speech } from '../../protocol/message.ts';
import type { AgentView } from '../../protocol/view.ts';
import type { Toolbox } from '../toolbox.ts';
import { share } from './disclose.ts';

/** Once all is disclosed, it takes one exchange to propose the fairest plan, one to accept it, and one may be lost. */
const EXCHANGES_TO_SETTLE = 3;

/**
 * Ends a turn in a domain that has the general search, where a plan that passes must always be committed. Two things could
 * prevent that. A secret that points to the plan could stay undisclosed, so agents disclose all before time runs out.
 * Or the agents could agree in the very exchange in which a disclosure rules their plan out, and the gate would reject it.
 * So an agent that discloses accepts nothing in that exchange, and one that can be outvoted discloses at the start.
 *
 * `before` is the view as the turn began.
 */
export function finishCarefully(tools: Toolbox, before: AgentView, acceptances: Speech[]): void {
  const { self, roster, exchange, maxExchanges } = before;
  const canBeOutvoted = ({ id }: { id: string }): boolean => canAgreeWithout(before, [id]);
  if (canBeOutvoted(self)) share(tools, 'You can agree without me, so here is what I know.');
  if (exchange >= maxExchanges - EXCHANGES_TO_SETTLE) share(tools, 'Time is short, so here is what I know.');

  const secretsIn = ({ observations }: AgentView): number => observations.filter(({ disclosed }) => !disclosed).length;
  const isInFlux = secretsIn(tools.view) < secretsIn(before) || (exchange === 1 && roster.some(canBeOutvoted));
  if (!isInFlux || exchange === maxExchanges) {
    for (const speech of acceptances) tools.submitMessage(speech);
    return;
  }
  for (const { planHash, acceptedBy } of tools.view.tally) {
    if (acceptedBy.includes(self.id))
      tools.submitMessage({ kind: 'WITHDRAW', planHash, text: 'What I have just disclosed may change this plan.' });
  }
}
