import { hashOf } from '../canonical.ts';
import type { Drop, Envelope } from '../message.ts';
import { count, type Move, type Tally } from '../tally.ts';
import type { Statement } from './entry.ts';

/** What has been said in one round. */
export interface Discussion {
  /** How many exchanges have ended. */
  exchanges: number;
  messages: Envelope[];
  tally: Tally;
  /** A hash of the terms and the ended exchanges. Agents see it, so nothing secret may go into it. */
  heard: string;
  dropped: (Drop & { agent: string; exchange: number })[];
}

export const SILENCE: Discussion = { exchanges: 0, messages: [], tally: [], heard: '', dropped: [] };

export function moveOfMessage({ from, kind, planHash }: Envelope): Move {
  return { agent: from, kind, planHash };
}

export function moveOf(entry: Statement): Move | null {
  if (entry.type === 'message') return moveOfMessage(entry.data.envelope);
  return entry.type === 'turn.failed' ? { agent: entry.data.agent, kind: 'FAILED' } : null;
}

export function discussionAfter(discussion: Discussion, entry: Statement): Discussion {
  const move = moveOf(entry);
  const tally = move ? count(discussion.tally, move) : discussion.tally;
  switch (entry.type) {
    case 'round.started': {
      const { voters, rule, protocolVersion } = entry.data;
      return { ...SILENCE, heard: hashOf({ voters, rule, protocolVersion }) };
    }
    case 'message':
      return { ...discussion, tally, messages: [...discussion.messages, entry.data.envelope] };
    case 'turn.failed':
      return { ...discussion, tally };
    case 'message.dropped': {
      const { agent, exchange, reason, detail } = entry.data;
      return { ...discussion, dropped: [...discussion.dropped, { agent, exchange, reason, detail }] };
    }
    case 'exchange.ended': {
      const messages = discussion.messages.filter(({ exchange }) => exchange === entry.data.exchange);
      return {
        ...discussion,
        exchanges: entry.data.exchange,
        heard: hashOf({ heard: discussion.heard, messages, tally }),
      };
    }
    default:
      return discussion;
  }
}
