import { LIMITS } from '../../protocol/limits.ts';
import type { AgentView } from '../../protocol/view.ts';
import type { Agent } from '../agent.ts';
import { concessionAt } from '../concession.ts';
import type { Toolbox } from '../toolbox.ts';
import { propose, viableCandidates } from './propose.ts';
import { respond } from './respond.ts';

/** The agent that needs no model. It knows no domain: it works from the search and the forecasts that its tools give. */
export const rulesAgent: Agent = {
  async step(view, _transcript, { tools }) {
    const concession = concessionAt(view);
    // The newest plans come first, in case the turn runs out of messages.
    for (const { planHash } of view.tally.toReversed()) respond(tools, planHash, concession);
    const candidates = viableCandidates(tools, concession);
    if (!propose(tools, candidates, concession))
      share(tools, 'I have nothing more to propose, so here is what I know.');
    if (wasAsked(view)) share(tools, 'You asked, so here is what I know.');
    if (candidates.length === 0) seekHelp(tools);
    return { outcome: 'messages', messages: tools.submitted };
  },
};

function wasAsked({ messages, self }: AgentView): boolean {
  return messages.some(
    ({ kind, from, to = self.id }) => kind === 'REQUEST_EVIDENCE' && from !== self.id && to === self.id,
  );
}

function share(tools: Toolbox, text: string): void {
  const secrets = tools.getLocalObservations().flatMap(({ id, disclosed }) => (disclosed ? [] : [id]));
  if (secrets.length > 0)
    tools.submitMessage({ kind: 'SHARE_EVIDENCE', cites: secrets.slice(0, LIMITS.citesPerMessage), text });
}

/** With no viable plan, an agent asks what the others know, and asks for a person if their answers do not help. */
function seekHelp(tools: Toolbox): void {
  const { messages, exchange } = tools.view;
  const request = messages.find(({ kind, to }) => kind === 'REQUEST_EVIDENCE' && to === undefined);
  if (!request) {
    tools.submitMessage({
      kind: 'REQUEST_EVIDENCE',
      text: 'I find no plan that works. What do you know that I do not?',
    });
  } else if (exchange >= request.exchange + 2) {
    // The answers were sent in the exchange after the request, and are heard in this one.
    tools.submitMessage({
      kind: 'ESCALATE',
      text: 'On all that has been disclosed, I find no plan that we can agree on.',
    });
  }
}
