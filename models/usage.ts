import { jsonBytes } from '../protocol/canonical.ts';
import type { Usage } from '../protocol/step.ts';
import type { Tokens } from './request.ts';

/** JSON takes about three bytes a token and prose about four, so this errs towards too many. */
const BYTES_PER_TOKEN = 3;

interface Call {
  sent: boolean;
  prompt: object;
  reply: unknown;
  tokens: Tokens | null;
}

/** A call whose server reported no usage gets an estimate, so that it cannot slip past a budget. */
export function usageOf({ sent, prompt, reply, tokens }: Call): Usage {
  const counted = { modelCalls: Number(sent), inputTokens: tokens?.input ?? 0, outputTokens: tokens?.output ?? 0 };
  if (tokens) return counted;
  return { ...counted, callsWithoutUsage: 1, estimatedTokens: Math.ceil(jsonBytes([prompt, reply]) / BYTES_PER_TOKEN) };
}

export function addUsage(total: Usage, more: Usage | undefined): void {
  total.modelCalls += more?.modelCalls ?? 0;
  total.inputTokens += more?.inputTokens ?? 0;
  total.outputTokens += more?.outputTokens ?? 0;
  if (!more?.callsWithoutUsage) return;
  total.callsWithoutUsage = (total.callsWithoutUsage ?? 0) + more.callsWithoutUsage;
  total.estimatedTokens = (total.estimatedTokens ?? 0) + (more.estimatedTokens ?? 0);
}

export interface ShownUsage {
  modelCalls: number;
  inputTokens: number | null;
  outputTokens: number | null;
  callsWithoutUsage?: number | undefined;
}

/** For people and programs. A total with a part that is unknown is unknown, and estimates are never shown. */
export function shownUsage({ modelCalls, inputTokens, outputTokens, callsWithoutUsage }: Usage): ShownUsage {
  return callsWithoutUsage
    ? { modelCalls, inputTokens: null, outputTokens: null, callsWithoutUsage }
    : { modelCalls, inputTokens, outputTokens };
}
