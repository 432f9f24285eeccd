import type { Selectable, Updateable } from 'kysely';
import type { CallFigures } from '../models/call.ts';
import type { Usage } from '../protocol/step.ts';
import { countWithin } from './counters.ts';
import { addCallWithin } from './model-calls.ts';
import { BUDGETED_TOKENS, discardedIfLate } from './spending.ts';
import type { StepKey } from './steps.ts';
import type { Database, Tables } from './tables.ts';

/** A feature's model calls are filed under this exchange of the latest round, with a name of its choice as their agent. */
export const FEATURE_EXCHANGE = 0;

/** `attempt` is Temporal's count, from 1. */
export type AttemptKey = StepKey & { attempt: number };

/** With a prompt but neither a reply nor an error class, the call is in flight or died with its worker. */
export interface Attempt extends AttemptKey, Usage {
  at: string;
  /** The working time of an attempt that had to be made again. */
  activeMs: number;
  errorClass: string | null;
  detail: string;
  model: string | null;
  promptHash: string | null;
  /** The request and the response in their provider's form. They hold the agent's secrets. */
  prompt: unknown;
  reply: unknown;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** Of the `chat` span. */
  traceId: string | null;
  spanId: string | null;
}

type Facts = Partial<Omit<Attempt, keyof AttemptKey | 'at'>> & { ended?: CallFigures };

const NOTHING_YET = {
  active_ms: 0,
  detail: '',
  model_calls: 0,
  input_tokens: 0,
  output_tokens: 0,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
};

/** Every attempt at a step that called a model or failed. */
export class Attempts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Adds to what is known of an attempt. A call that has `ended` is counted, once however often it is given. */
  async note({ incidentId, round, exchange, agent, step, attempt }: AttemptKey, facts: Facts): Promise<void> {
    const key = { incident_id: incidentId, round, exchange, agent, step, attempt };
    const known = Object.fromEntries(Object.entries(columnsOf(facts)).filter(([, value]) => value !== undefined));
    await this.#db.transaction().execute(async (tx) => {
      await tx
        .insertInto('attempts')
        .values({ ...key, ...NOTHING_YET, at: new Date().toISOString(), ...known })
        .onConflict((conflict) =>
          conflict.columns(['incident_id', 'round', 'exchange', 'agent', 'step', 'attempt']).doUpdateSet(known),
        )
        .execute();
      if (!facts.ended) return;
      const incident = await tx
        .selectFrom('incidents')
        .select('forked_from')
        .where('id', '=', incidentId)
        .executeTakeFirst();
      const purpose = exchange === FEATURE_EXCHANGE ? 'advisory' : 'turn';
      const counts = await addCallWithin(tx, incident?.forked_from ? 'fork' : purpose, facts.ended);
      const tokens = (facts.inputTokens ?? 0) + (facts.outputTokens ?? 0);
      if (counts.length > 0 && tokens > 0) counts.push(...(await discardedIfLate(tx, key, tokens)));
      await countWithin(tx, counts);
    });
  }

  /** Of the calls that the turns of a round have made. */
  async tokensOfTurns(incidentId: string, round: number): Promise<number> {
    const { tokens } = await this.#db
      .selectFrom('attempts')
      .select(BUDGETED_TOKENS.as('tokens'))
      .where((where) => where.and({ incident_id: incidentId, round }))
      .where('exchange', '!=', FEATURE_EXCHANGE)
      .executeTakeFirstOrThrow();
    return Number(tokens);
  }

  /** How each model call of an incident ended, from this time on and oldest first. */
  endingsSince(incidentId: string, since: Date): Promise<Pick<Attempt, 'errorClass' | 'detail'>[]> {
    return this.#db
      .selectFrom('attempts')
      .select(['error_class as errorClass', 'detail'])
      .where('incident_id', '=', incidentId)
      .where('model', 'is not', null)
      .where('at', '>=', since.toISOString())
      .orderBy('at')
      .execute();
  }

  /** Of an incident, or of as little of it as the key names. */
  async list({
    incidentId,
    round,
    exchange,
    agent,
    step,
  }: Partial<StepKey> & { incidentId: string }): Promise<Attempt[]> {
    const rows = await this.#db
      .selectFrom('attempts')
      .selectAll()
      .where((where) => where.and({ incident_id: incidentId, round, exchange, agent, step }))
      .orderBy('round')
      .orderBy('exchange')
      .orderBy('agent')
      .orderBy('step')
      .orderBy('attempt')
      .execute();
    return rows.map(attemptOf);
  }
}

function columnsOf(facts: Facts): Updateable<Tables['attempts']> {
  const json = (value: unknown): string | undefined => (value ? JSON.stringify(value) : undefined);
  return {
    active_ms: facts.activeMs && Math.round(facts.activeMs),
    error_class: facts.errorClass,
    // PostgreSQL takes no NUL in text, and these words may quote a model.
    detail: facts.detail?.replaceAll('\0', ''),
    model: facts.model,
    prompt_hash: facts.promptHash,
    prompt: json(facts.prompt),
    reply: json(facts.reply),
    model_calls: facts.modelCalls,
    input_tokens: facts.inputTokens,
    output_tokens: facts.outputTokens,
    estimated_tokens: facts.estimatedTokens,
    cache_read_tokens: facts.cacheReadTokens,
    cache_write_tokens: facts.cacheWriteTokens,
    trace_id: facts.traceId,
    span_id: facts.spanId,
  };
}

function attemptOf(row: Selectable<Tables['attempts']>): Attempt {
  const { round, exchange, agent, step, attempt, at, detail, model } = row;
  return {
    ...{ incidentId: row.incident_id, round, exchange, agent, step, attempt, at, detail, model },
    activeMs: row.active_ms,
    errorClass: row.error_class,
    promptHash: row.prompt_hash,
    prompt: JSON.parse(row.prompt ?? 'null'),
    reply: JSON.parse(row.reply ?? 'null'),
    modelCalls: row.model_calls,
    inputTokens: row.input_tokens,
    outputTokens: row.output_tokens,
    ...(row.estimated_tokens > 0 && { callsWithoutUsage: 1, estimatedTokens: row.estimated_tokens }),
    cacheReadTokens: row.cache_read_tokens,
    cacheWriteTokens: row.cache_write_tokens,
    traceId: row.trace_id,
    spanId: row.span_id,
  };
}
