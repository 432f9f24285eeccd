import { readMessage, type SentTurn } from '../../protocol/checks/admit.ts';
import { authenticate } from '../../protocol/checks/authenticate.ts';
import type { DomainTypes } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { SignedMessage } from '../../protocol/message.ts';
import type { Situation } from '../../protocol/record/situation.ts';

/** What a simulated attacker puts on the wire on hearing a message that its sender signed for this exchange. It is admitted or dropped like any other. */
export interface Tamper<World = unknown> {
  tamper?(world: World, overheard: SignedMessage): unknown[];
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> extends Tamper<T['world']> {}
}

/** The turns as they reach admission, with whatever the world's attacker has added on the way. */
export function overTheWire(situation: Situation, turns: SentTurn[]): SentTurn[] {
  const { domain, opening } = situation.setting;
  if (!domain.tamper) return turns;
  const withEchoes = (sent: unknown): unknown[] => {
    const message = readMessage(sent);
    if ('reason' in message || authenticate(opening, situation, message)) return [sent];
    return [sent, ...(domain.tamper?.(situation.world, message) ?? [])];
  };
  return turns.map((turn) => ({
    ...turn,
    arrived: turn.messages.slice(0, LIMITS.messagesPerTurn).flatMap(withEchoes),
  }));
}
