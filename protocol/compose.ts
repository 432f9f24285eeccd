import { canonical, hashPlan } from './canonical.ts';
import type { Domain } from './domain.ts';
import { type Envelope, isProposal, type SignedMessage, type Speech } from './message.ts';
import type { Signer } from './signature.ts';
import type { AgentView } from './view.ts';

/** Addresses the `index`th speech of a turn. A plan that does not fit the schema is left for `admit` to drop. */
export function compose(domain: Domain, view: AgentView, speech: Speech, index: number): Envelope {
  const { incidentId, round, exchange, stateVersion, heard, self } = view;
  const id = `${round}.${exchange}.${self.id}.${index + 1}`;
  const address = { id, incidentId, round, exchange, stateVersion, from: self.id, heard };
  const { plan: written, ...words } = speech;
  const parsed = domain.planSchema.safeParse(written);
  if (!parsed.success) return { ...address, ...speech };
  const plan = domain.normalise(view.world, parsed.data);
  return { ...address, ...words, planHash: hashPlan(view, plan), ...(isProposal(speech) && { plan }) };
}

export function signMessage(envelope: Envelope, signer: Signer): SignedMessage {
  return { envelope, signature: signer.sign(canonical(envelope)) };
}
