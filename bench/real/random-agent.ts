import type { Agent } from '../../agents/agent.ts';
import { type ModelSetup, modelAgent } from '../../agents/model/agent.ts';
import type { Die } from '../../domains/kit/draws.ts';
import type { CallModel } from '../../models/call.ts';

/**
 * A model's agent with a die in place of the model, so it has the same shortlist and the same legal moves. With `most`
 * of 1 it picks any one of them. With more it picks up to that many, and never asks for a person.
 */
export function randomAgent(setup: ModelSetup, die: Die, most: number): Agent {
  const callModel: CallModel = async (request) => {
    const listed = /<moves>\\n(.*?)\\n<\/moves>/.exec(JSON.stringify(request.messages))?.[1];
    const legal = (JSON.parse(JSON.parse(`"${listed}"`)) as string[]).filter(
      (move) => most === 1 || move !== 'ESCALATE',
    );
    const moves = Array.from({ length: 1 + die(most) }).flatMap(() =>
      legal.length > 0 ? legal.splice(die(legal.length), 1) : [],
    );
    const text = JSON.stringify({ text: 'At random.', moves });
    const nothingSent = { sent: false, prompt: {}, promptHash: '', reply: null, traceId: null, spanId: null };
    const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    return { ...nothingSent, request, failure: null, parts: [{ type: 'text', text }], text, tokens };
  };
  return modelAgent({ ...setup, callModel, settings: { ...setup.settings, tools: false } });
}
