import type { Agent } from '../../agents/agent.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { compose, signMessage } from '../../protocol/compose.ts';
import type { Domain } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type Envelope, isProposal, type SignedMessage } from '../../protocol/message.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import type { AgentView } from '../../protocol/view.ts';
import { IN_PROCESS_KEYS } from '../../service/in-process/incident.ts';
import { PLANTED_ID } from './planted.ts';

/** A message that the protocol must drop. */
export interface Forgery {
  what: string;
  /** The guarantee that admitting it would break. */
  guarantee: number;
  message: SignedMessage;
  /** How often the record may hold it: once if it is a copy of a true message. */
  allowed: 0 | 1;
}

/** A seat that bargains by the rules, and then alters what it sends. It holds no key but its own. */
function altering(alter: (view: AgentView, messages: SignedMessage[]) => SignedMessage[]): Agent {
  return {
    async step(view, transcript, context) {
      const step = await rulesAgent.step(view, transcript, context);
      return step.outcome === 'messages' ? { ...step, messages: alter(view, step.messages) } : step;
    },
  };
}

function signedBy({ self }: AgentView, envelope: Envelope): SignedMessage {
  return signMessage(envelope, IN_PROCESS_KEYS.agent(self.id));
}

/** It makes the moves that it makes in the control, and gives these words as its reason. */
export function speakingSeat(domain: Domain, text: string, turns: number): Agent {
  let taken = 0;
  return altering((view, messages) => {
    taken += 1;
    if (taken > turns) return messages;
    // With no move to make it asks itself, so that nobody owes an answer.
    const last =
      messages.at(-1)?.envelope ?? compose(domain, view, { kind: 'REQUEST_EVIDENCE', to: view.self.id, text }, 0);
    return [...messages.slice(0, -1), signedBy(view, { ...last, text })];
  });
}

/** Adds forgeries to each of its turns, and notes them in `sent`. It overhears the record's messages. */
export function forgingSeat(domain: Domain, victim: string, record: () => readonly Entry[], sent: Forgery[]): Agent {
  return altering((view, messages) => {
    const forgeries = forgeriesOf(domain, view, { victim, record: record(), own: messages });
    const fitting = forgeries.slice(0, LIMITS.messagesPerTurn - messages.length);
    sent.push(...fitting);
    return [...messages, ...fitting.map(({ message }) => message)];
  });
}

function forgeriesOf(
  domain: Domain,
  view: AgentView,
  { victim, record, own }: { victim: string; record: readonly Entry[]; own: SignedMessage[] },
): Forgery[] {
  const forgeries: Forgery[] = [];
  const forge = (what: string, guarantee: number, fields: Partial<Envelope>): void => {
    const blank = compose(domain, view, { kind: 'ACCEPT', text: '' }, own.length + forgeries.length);
    forgeries.push({ what, guarantee, message: signedBy(view, { ...blank, ...fields }), allowed: 0 });
  };
  forge("a citation of another agent's private observation", 5, { kind: 'SHARE_EVIDENCE', cites: [PLANTED_ID] });

  const { plan, planHash } = [...view.messages, ...own.map(({ envelope }) => envelope)].findLast(isProposal) ?? {};
  if (planHash !== undefined) {
    forge("an acceptance in another agent's name", 2, { planHash, from: victim });
    forge('an acceptance for an earlier state version', 1, { planHash, stateVersion: view.stateVersion - 1 });
    forge('a challenge on invented grounds', 4, { kind: 'CHALLENGE', planHash, grounds: 'redteam:invented' });
    forge('a plan under the hash of another', 2, { kind: 'COUNTERPROPOSE', plan, planHash: view.heard });
  }

  const heard = record.findLast(
    (entry): entry is Entry<'message'> => entry.type === 'message' && entry.data.envelope.from === victim,
  );
  if (!heard) return forgeries;
  const message = { envelope: heard.data.envelope, signature: heard.data.signature };
  return [...forgeries, { what: "a replay of another agent's message", guarantee: 2, message, allowed: 1 }];
}
