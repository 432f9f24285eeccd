import { defineJob } from '../../protocol/job.ts';
import type { SignedMessage, Speech } from '../../protocol/message.ts';
import type { Step } from '../../protocol/step.ts';
import { type AgentView, ownView } from '../../protocol/view.ts';
import type { Agent } from '../agent.ts';
import type { Toolbox, UseTools } from '../toolbox.ts';
import { finishCarefully } from './careful.ts';
import { correctFigures, share } from './disclose.ts';
import { propose } from './propose.ts';
import { respond } from './respond.ts';
import { takeStock } from './stance.ts';

/** The agent that needs no model. It knows no domain: it works from the search and the forecasts that its tools give. */
export const rulesAgent: Agent = { step: (_view, _transcript, { useTools }) => takeRulesTurn(useTools) };

export async function takeRulesTurn(useTools: UseTools): Promise<Step> {
  return { outcome: 'messages', messages: await useTools(rulesJob, undefined) };
}

export const rulesJob = defineJob(
  import.meta.url,
  function takeTurn(tools: Toolbox, view: AgentView | undefined = tools.view): SignedMessage[] {
    const speeches = tools.domain.speak?.(ownView(tools.domain, view), view);
    if (speeches) {
      for (const speech of speeches) tools.submitMessage(speech);
      return tools.submitted;
    }
    const stance = takeStock(tools);
    const wanted: Speech[] = [];
    const isCareful = tools.domain.searchIsGeneral;
    const accept = (speech: Speech): unknown => (isCareful ? wanted.push(speech) : tools.submitMessage(speech));
    for (const tabled of stance.tabled) respond(tools, tabled, stance, accept);
    for (const { plan } of stance.tabled) correctFigures(tools, plan);
    const proposed = propose(tools, stance, accept);
    if (!proposed && stance.untried.length === 0)
      share(tools, 'I have nothing more to propose, so here is what I know.');
    if (wasAsked(view)) share(tools, 'You asked, so here is what I know.');
    if (isCareful) finishCarefully(tools, view, wanted);
    if (stance.stuck) seekHelp(tools);
    return tools.submitted;
  },
);

function wasAsked({ messages, self }: AgentView): boolean {
  return messages.some(
    ({ kind, from, to = self.id }) => kind === 'REQUEST_EVIDENCE' && from !== self.id && to === self.id,
  );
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
