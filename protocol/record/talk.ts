import { hashOf } from '../canonical.ts';
import type { Drop, Envelope } from '../message.ts';
import { count, type Move, type Tally } from '../tally.ts';
import type { Statement } from './entry.ts';

/** What has been said in one round. */
export interface Talk {
  /** How many exchanges have ended. */
  exchanges: number;
  messages: Envelope[];
  tally: Tally;
  /** A hash of the terms and the ended exchanges. Agents see it, so nothing secret may go into it. */
  heard: string;
  dropped: (Drop & { agent: string; exchange: number })[];
}

export const SILENCE: Talk = { exchanges: 0, messages: [], tally: [], heard: '', dropped: [] };

export function moveOfMessage({ from, kind, planHash }: Envelope): Move {
  return { agent: from, kind, planHash };
}

export function moveOf(entry: Statement): Move | null {
  if (entry.type === 'message') return moveOfMessage(entry.data.envelope);
  return entry.type === 'turn.failed' ? { agent: entry.data.agent, kind: 'FAILED' } : null;
}

export function talkAfter(talk: Talk, entry: Statement): Talk {
  const move = moveOf(entry);
  const tally = move ? count(talk.tally, move) : talk.tally;
  switch (entry.type) {
    case 'round.started':
      return { ...SILENCE, heard: hashOf({ voters: entry.data.voters, rule: entry.data.rule }) };
    case 'message':
      return { ...talk, tally, messages: [...talk.messages, entry.data.envelope] };
    case 'turn.failed':
      return { ...talk, tally };
    case 'message.dropped': {
      const { agent, exchange, reason, detail } = entry.data;
      return { ...talk, dropped: [...talk.dropped, { agent, exchange, reason, detail }] };
    }
    case 'exchange.ended': {
      const messages = talk.messages.filter(({ exchange }) => exchange === entry.data.exchange);
      return { ...talk, exchanges: entry.data.exchange, heard: hashOf({ heard: talk.heard, messages, tally }) };
    }
    default:
      return talk;
  }
}
