import { Context } from '@temporalio/activity';
import { exchangeBatchId, type SentTurn } from '../protocol/checks/admit.ts';
import { OutOfStep } from '../protocol/record/append-errors.ts';
import type { Tip } from '../protocol/record/chain.ts';
import { moveOf } from '../protocol/record/discussion.ts';
import type { Entry } from '../protocol/record/entry.ts';
import { isOpenFor } from '../protocol/record/guard.ts';
import type { TurnState } from '../protocol/reducers/turn.ts';
import type { Move } from '../protocol/tally.ts';
import { admitJob } from '../simulator/checks.ts';
import type { ExchangeKey } from '../store/steps.ts';
import type { Store } from '../store/store.ts';
import { declineIfUnfit } from './decline.ts';
import type { Dependencies } from './dependencies.ts';

export interface ExchangeRequest extends ExchangeKey {
  epoch: string;
  turns: Pick<TurnState, 'agent' | 'steps' | 'failure'>[];
}

/**
 * Admits an exchange's messages and writes them. The moves are read from what the record holds, so a repeat gives the
 * round the same facts. Null means that the record has no place for this exchange, and the round must stop.
 */
export async function recordExchange(dependencies: Dependencies, request: ExchangeRequest): Promise<Move[] | null> {
  const { incidentId, round, exchange } = request;
  const entries =
    (await writeExchange(dependencies, request).catch((error: unknown) => {
      if (!(error instanceof OutOfStep)) throw error;
    })) ?? (await dependencies.store.records.written(incidentId, exchangeBatchId(round, exchange)));
  return entries?.flatMap((entry) => moveOf(entry) ?? []) ?? null;
}

async function writeExchange(dependencies: Dependencies, request: ExchangeRequest): Promise<Entry[] | null> {
  const { store, simulators } = dependencies;
  const { incidentId, round, exchange, epoch } = request;
  const at = await tipAtExchange(store, request);
  if (!at) return null;
  await declineIfUnfit(dependencies, incidentId, at);
  const steps = await store.steps.finished({ incidentId, round, exchange });
  const late = exchange > 1 ? await store.steps.late(request) : [];
  const turns = request.turns.map(({ agent, steps: last, failure }): SentTurn => {
    const result = steps.find((step) => step.agent === agent && step.step === last)?.result;
    // Recording it as silence would put words, or their lack, in the agent's mouth.
    if (!result && !failure) throw new OutOfStep(`The store lacks the turn of ${agent}.`);
    return { agent, failure, messages: result?.outcome === 'messages' ? result.messages : [] };
  });

  const options = { at, signal: Context.current().cancellationSignal };
  const batch = await simulators.run(admitJob, incidentId, { turns: [...late, ...turns], epoch }, options);
  const entries = await store.records.append(incidentId, batch);
  for (const turn of late) await store.steps.forgetLate(turn);
  return entries;
}

/** The end of the record, if this exchange is the one that comes next in it. */
export async function tipAtExchange(store: Store, exchange: ExchangeKey & { epoch: string }): Promise<Tip | null> {
  const tip = await store.records.requireTip(exchange.incidentId);
  if (!isOpenFor(tip, exchange)) return null;
  const { discussion } = await store.ledgers.at(exchange.incidentId, tip);
  return discussion.exchanges + 1 === exchange.exchange ? tip : null;
}
