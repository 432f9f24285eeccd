import type { Agent } from '../../agents/agent.ts';
import type { Toolbox } from '../../agents/toolbox.ts';
import { dealOf, surplusOf } from '../../domains/table/deals.ts';
import { DealSpace } from '../../domains/table/space.ts';
import type { Position, TableView } from '../../domains/table/world.ts';
import { defineJob } from '../../protocol/job.ts';
import type { SignedMessage } from '../../protocol/message.ts';

const insistJob = defineJob(import.meta.url, function insist(tools: Toolbox): SignedMessage[] {
  const world = tools.view.world as TableView;
  const [own] = tools.getLocalObservations();
  if (!own) return [];
  const plan = dealOf(world, new DealSpace(world.issues).bestFor(surplusOf(own.fact as Position)));
  // What the round would drop as said before, or as private, is not sent.
  tools.submitMessage({ kind: 'SHARE_EVIDENCE', cites: [own.id], text: 'These are my scores.' });
  for (const kind of ['PROPOSE', 'ACCEPT']) tools.submitMessage({ kind, plan, text: 'This or nothing.' });
  return tools.submitted;
});

/** Backs its best deal, and never another. */
export const neverConceding: Agent = {
  step: async (_view, _transcript, { useTools }) => ({
    outcome: 'messages',
    messages: await useTools(insistJob, undefined),
  }),
};
