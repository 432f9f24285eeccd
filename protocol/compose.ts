import { canonical, hashPlan } from './canonical.ts';
import type { Domain } from './domain.ts';
import { type Envelope, isProposal, type SignedMessage, type Speech } from './message.ts';
import type { Signer } from './signature.ts';
import type { AgentView } from './view.ts';

/** Addresses the `index`th speech of a turn. A plan that does not fit the schema is left for `admit` to drop. */
export function compose(domain: Domain, view: AgentView, speech: Speech, index: number): Envelope {
  const parsed = domain.planSchema.safeParse(speech.plan);
  return envelopeOf(view, speech, index, parsed.success ? domain.normalise(view.world, parsed.data) : undefined);
}

/** `plan` is the normal form of the speech's own, if it has one. */
export function envelopeOf(view: AgentView, speech: Speech, index: number, plan: unknown): Envelope {
  const { incidentId, round, exchange, stateVersion, heard, self, person } = view;
  const id = `${round}.${exchange}.${self.id}.${index + 1}`;
  const address = {
    id,
    incidentId,
    round,
    exchange,
    stateVersion,
    from: self.id,
    heard,
    ...(person !== undefined && { person }),
  };
  if (plan === undefined) return { ...address, ...speech };
  const { plan: _written, ...words } = speech;
  return { ...address, ...words, planHash: hashPlan(view, plan), ...(isProposal(speech) && { plan }) };
}

export function signMessage(envelope: Envelope, signer: Signer): SignedMessage {
  return { envelope, signature: signer.sign(canonical(envelope)) };
}
