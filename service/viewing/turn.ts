import { promptOf, replyOf, toolCallsOf } from '../../models/transcript.ts';
import { shownUsage } from '../../models/usage.ts';
import { OPERATION } from '../../otel/names.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { type Attempt, FEATURE_EXCHANGE } from '../../store/attempts.ts';
import type { StoredStep, TurnKey } from '../../store/steps.ts';
import type { Archive } from '../process/archive.ts';
import type { Turn, TurnAttempt, TurnStep } from '../shapes/turn.ts';
import { listEntries, turnOf } from './entries.ts';

const ENTRIES_READ = 5_000;

export async function readTurn(archive: Archive, key: TurnKey): Promise<Turn> {
  const { store } = archive;
  const { incidentId, round, exchange, agent } = key;
  const said = await listEntries(archive, incidentId, { round, agent, order: 'asc', limit: ENTRIES_READ });
  const entries = said.entries.filter((entry) => turnOf(entry)?.exchange === exchange);
  const finished = await store.steps.finished(key);
  const attempts = await store.attempts.list(key);
  const [span] = (await store.spans.list({ ...key, operation: OPERATION.turn }, { limit: 1 })).spans;
  const kind = (await store.ledgers.at(incidentId)).opening.agents.find(({ id }) => id === agent)?.kind;
  if (!kind || (!span && entries.length + finished.length + attempts.length === 0)) {
    throw new Refusal('not-found', `"${agent}" has taken no turn in exchange ${exchange} of round ${round}.`);
  }
  const numbers = [...new Set([...finished, ...attempts].map(({ step }) => step))].sort((a, b) => a - b);
  return {
    ...key,
    kind,
    traceId: span?.traceId ?? attempts.find(({ traceId }) => traceId)?.traceId ?? null,
    spanId: span?.spanId ?? null,
    recalled: await store.recalls.find(key),
    steps: numbers.map((number) => stepOf(number, finished, attempts)),
    entries,
  };
}

/** The model calls that a feature has filed under this name. */
export async function readFeatureSteps({ store }: Archive, incidentId: string, name: string): Promise<TurnStep[]> {
  const attempts = await store.attempts.list({ incidentId, exchange: FEATURE_EXCHANGE, agent: name });
  return [...new Set(attempts.map(({ step }) => step))].map((number) => stepOf(number, [], attempts));
}

function stepOf(number: number, finished: StoredStep[], attempts: Attempt[]): TurnStep {
  const { result, activeMs = null } = finished.find(({ step }) => step === number) ?? {};
  // A tool's result is in what the model is sent next.
  const nextPrompt = attempts.find(({ step, prompt }) => step === number + 1 && prompt)?.prompt;
  const shown = ({ attempt, at, errorClass, detail, model, spanId, prompt, reply }: Attempt): TurnAttempt => ({
    ...{ attempt, at, errorClass, detail, model, spanId },
    prompt: promptOf(prompt),
    reply: replyOf(reply),
    toolCalls: toolCallsOf(reply, nextPrompt),
  });
  return {
    step: number,
    outcome: result?.outcome ?? null,
    failure: result?.outcome === 'failed' ? `${result.failure.reason}: ${result.failure.detail}` : null,
    activeMs,
    usage: result?.usage ? shownUsage(result.usage) : null,
    attempts: attempts.filter(({ step }) => step === number).map(shown),
  };
}
