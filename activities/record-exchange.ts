import { admitExchange, exchangeBatchId, type Turn } from '../protocol/checks/admit.ts';
import type { Entry } from '../protocol/record/entry.ts';
import { moveOf } from '../protocol/record/talk.ts';
import type { TurnState } from '../protocol/reducers/turn.ts';
import type { Move } from '../protocol/tally.ts';
import type { ExchangeKey } from '../store/steps.ts';
import type { Dependencies } from './dependencies.ts';
import { simulate } from './simulator-failure.ts';

export interface ExchangeRequest extends ExchangeKey {
  turns: Pick<TurnState, 'agent' | 'steps' | 'failure'>[];
}

/**
 * Admits an exchange's messages and writes them. The moves are read from what the record holds, so a repeat gives the
 * round the same facts. Null means that the round has ended.
 */
export async function recordExchange(dependencies: Dependencies, request: ExchangeRequest): Promise<Move[] | null> {
  const entries = await writeExchange(dependencies, request);
  return entries?.flatMap((entry) => moveOf(entry) ?? []) ?? null;
}

async function writeExchange({ store }: Dependencies, request: ExchangeRequest): Promise<Entry[] | null> {
  const { incidentId, round, exchange } = request;
  const steps = await store.steps.finished({ incidentId, round, exchange });
  const late = exchange > 1 ? await store.steps.late(request) : [];
  const turns = request.turns.map(({ agent, steps: last, failure }): Turn => {
    const result = steps.find((step) => step.agent === agent && step.step === last)?.result;
    return { agent, failure, messages: result?.outcome === 'messages' ? result.messages : [] };
  });

  const batch = await simulate(store, incidentId, (situation) => {
    const isNext = situation.head.openRound === round && situation.talk.exchanges + 1 === exchange;
    return isNext ? admitExchange(situation, [...late, ...turns]) : null;
  });
  if (!batch) return store.records.written(incidentId, exchangeBatchId(round, exchange));
  const entries = await store.records.append(incidentId, batch);
  for (const turn of late) await store.steps.forgetLate(turn);
  return entries;
}
