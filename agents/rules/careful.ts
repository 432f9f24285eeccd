import { canAgreeWithout } from '../../protocol/agreement.ts';
import type { Speech } from '../../protocol/message.ts';
import type { AgentView } from '../../protocol/view.ts';
import type { Toolbox } from '../toolbox.ts';
import { share } from './disclose.ts';

/**
 * Ends a turn in a domain that has the general search, where a plan that passes must always be committed. Two agents'
 * secrets may rule a plan out together though neither changes a figure alone, so each discloses all that it may at once.
 * Nobody then accepts a plan in an exchange in which a disclosure could still rule it out.
 *
 * `before` is the view as the turn began.
 */
export function finishCarefully(tools: Toolbox, before: AgentView, acceptances: Speech[]): void {
  const { self, roster, exchange, maxExchanges } = before;
  share(tools, 'This may matter together with what you know.');

  const canBeOutvoted = ({ id }: { id: string }): boolean => canAgreeWithout(before, [id]);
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
