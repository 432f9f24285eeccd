import type { z } from 'zod';
import type { ModelFailure } from './failure.ts';

// A conversation with a model, in no provider's words.

interface Said {
  /** The part as its provider gave it, which is what goes back to that provider in the next request. */
  original?: unknown;
}

export interface TextPart extends Said {
  type: 'text';
  text: string;
  /** Later requests will begin with everything up to here. */
  cached?: true;
}

export interface ToolCallPart extends Said {
  type: 'tool-call';
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResultPart {
  type: 'tool-result';
  /** Of the call. */
  id: string;
  text: string;
  isError?: true;
}

/** Such as a model's reasoning. Muster hands it back unread. */
interface OtherPart extends Said {
  type: 'other';
  kind: string;
}

export type Part = TextPart | ToolCallPart | ToolResultPart | OtherPart;

export interface ModelMessage {
  role: 'user' | 'assistant';
  content: string | Part[];
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
}

export interface ModelRequest {
  model: string;
  /** It is always cached. */
  system?: string;
  messages: ModelMessage[];
  tools?: Tool[];
  /** The tools are still described, so that the cache holds, but none may be called. */
  noToolCalls?: boolean;
  /** Whether the whole conversation is cached. */
  cached?: boolean;
  /** The form of the reply's text. Not every server holds a model to it, so the prompt must state it too. */
  answer?: z.ZodType;
}

/** `input` includes the cache's reads and writes. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface ParsedReply {
  id: string;
  model: string;
  stopReason: string | null;
  parts: Part[];
  /** Null if the server did not say. */
  tokens: Tokens | null;
  /** Set when the model refused, or did not finish. */
  failure: ModelFailure | null;
}

export interface SendResult {
  /** False when no request left this process. */
  sent: boolean;
  /** In the provider's own form. A refused or cut-off reply is here too. */
  reply: unknown;
  failure: ModelFailure | null;
}

/** One API. Requests and replies are stored in its own form, so that the store shows what was really sent. */
export interface Provider {
  /** As in `gen_ai.provider.name`. */
  name: string;
  encode(request: ModelRequest): object;
  /** Sends once at most. It does not throw. */
  send(prompt: object, signal: AbortSignal): Promise<SendResult>;
  decode(reply: unknown): ParsedReply;
}
