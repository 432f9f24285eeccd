import { nestsDeeperThan } from '../canonical.ts';
import { LIMITS } from '../limits.ts';
import { type Drop, describeIssues, type Envelope, type SignedMessage, signedMessageSchema } from '../message.ts';
import type { Batch, Statement } from '../record/entry.ts';
import { type Situation, situationAfter } from '../record/situation.ts';
import type { TurnFailure } from '../reducers/turn.ts';
import { speakersOf, viewFor } from '../view.ts';
import { authenticate } from './authenticate.ts';
import { ground, newlyCited } from './ground.ts';

export interface SentTurn {
  agent: string;
  /** As they were sent: nothing about them is trusted yet. */
  messages: unknown[];
  /** What came out of the wire, where that is more. The agent answers for its own messages alone. */
  arrived?: unknown[];
  failure?: TurnFailure | undefined;
}

function placeOf({ head }: Situation): { stateVersion: number; round: number | null } {
  return { stateVersion: head.stateVersion, round: head.openRound };
}

/** A message as the record would hold it, or why it is malformed. */
export function readMessage(raw: unknown): SignedMessage | Drop {
  const text = nestsDeeperThan(LIMITS.nestingDepth, raw) ? null : JSON.stringify(raw ?? null);
  if (text === null || Buffer.byteLength(text) > LIMITS.messageBytes) {
    const detail = `a message may have ${LIMITS.messageBytes} bytes and ${LIMITS.nestingDepth} levels at most`;
    return { reason: 'malformed', detail };
  }
  // A number such as 1e999 has no canonical form to check a signature on, until it has been through JSON.
  const parsed = signedMessageSchema.safeParse(JSON.parse(text));
  return parsed.success ? parsed.data : { reason: 'malformed', detail: describeIssues(parsed.error) };
}

/**
 * The situation without what the other agents say in the exchange that is being admitted. All speak at once, so whether a
 * message stands must not depend on whose turn is written first.
 */
function asHeardBy(situation: Situation, agent: string): Situation {
  const { discussion, disclosed, disclosedInRound } = situation;
  const isHeard = ({ from, exchange }: Envelope): boolean => from === agent || exchange <= discussion.exchanges;
  const messages = discussion.messages.filter(isHeard);
  const cited = new Set(messages.flatMap(({ cites = [] }) => cites));
  return {
    ...situation,
    // The tally can stay: a message is held only against its sender's own acceptances.
    discussion: { ...discussion, messages },
    disclosed: disclosed.filter((id) => cited.has(id) || !disclosedInRound.includes(id)),
  };
}

/** What the record should say of one message that arrived in `agent`'s turn. */
export function admit(situation: Situation, agent: string, raw: unknown): Statement<'message' | 'message.dropped'> {
  const dropped = (drop: Drop, envelope?: Envelope): Statement<'message.dropped'> => ({
    type: 'message.dropped',
    ...placeOf(situation),
    data: { agent, exchange: situation.discussion.exchanges + 1, ...drop, ...(envelope && { envelope }) },
  });

  const message = readMessage(raw);
  if ('reason' in message) return dropped(message);
  const { envelope } = message;

  const unauthentic = authenticate(situation.setting.opening, situation, message);
  if (unauthentic) return dropped(unauthentic, envelope);
  if (envelope.from !== agent)
    return dropped({ reason: 'forged', detail: `it speaks for "${envelope.from}"` }, envelope);

  const view = viewFor(situation.terms?.protocolVersion ? asHeardBy(situation, agent) : situation, agent);
  const { drop, ...findings } = ground(situation.setting.domain, view, envelope);
  if (drop) return dropped(drop, envelope);
  const data = { ...message, ...findings, disclosed: newlyCited(view, envelope) };
  return { type: 'message', ...placeOf(situation), data };
}

export function exchangeBatchId(round: number, exchange: number): string {
  return `round:${round}:${exchange}`;
}

/**
 * The batch for the open round's next exchange. Turns are written in roster order, however they finished. `from` must be
 * at the exchange for which the turns were taken: a retry that finds the record further on must not call this again.
 */
export function admitExchange(from: Situation, turns: SentTurn[], epoch: string): Batch {
  const round = from.head.lastRound;
  const exchange = from.discussion.exchanges + 1;
  const drafts: Statement[] = [];
  let situation = from;
  const write = (statement: Statement): void => {
    drafts.push(statement);
    situation = situationAfter(situation, statement);
  };
  const fail = (agent: string, { reason, detail }: TurnFailure): void =>
    write({ type: 'turn.failed', ...placeOf(from), data: { agent, exchange, reason, detail } });

  for (const { id } of speakersOf(from)) {
    for (const { messages, failure, arrived = messages } of turns.filter((turn) => turn.agent === id)) {
      if (failure) fail(id, failure);
      else if (messages.length > LIMITS.messagesPerTurn) {
        fail(id, { reason: 'oversized', detail: `a turn may send ${LIMITS.messagesPerTurn} messages at most` });
      } else for (const message of arrived) write(admit(situation, id, message));
    }
  }
  write({ type: 'exchange.ended', ...placeOf(from), data: { exchange } });
  return { id: exchangeBatchId(round, exchange), writer: { role: 'round', epoch, round }, drafts };
}
