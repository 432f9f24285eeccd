import type { ExpressionBuilder } from 'kysely';
import type { Step, Usage } from '../protocol/step.ts';
import type { Database, Tables } from './tables.ts';

export interface ExchangeKey {
  incidentId: string;
  round: number;
  exchange: number;
}

export type TurnKey = ExchangeKey & { agent: string };

/** `step` counts from 1. */
export type StepKey = TurnKey & { step: number };

export interface StoredStep {
  agent: string;
  step: number;
  result: Step;
  activeMs: number;
}

function columnsOf({ incidentId, round, exchange, agent }: TurnKey): Omit<Tables['late_messages'], 'body'> {
  return { incident_id: incidentId, round, exchange, agent };
}

/** The finished steps of agents' turns, which make up their transcripts, and the attempts at them. */
export class Steps {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The first attempt to finish wins, and every attempt gets the winner's result. */
  async finish(key: StepKey, result: Step, activeMs: number): Promise<StoredStep> {
    const row = await this.#db
      .insertInto('steps')
      .values({
        ...columnsOf(key),
        step: key.step,
        body: JSON.stringify(result),
        active_ms: Math.round(activeMs),
        model_calls: result.usage?.modelCalls ?? 0,
        input_tokens: result.usage?.inputTokens ?? 0,
        output_tokens: result.usage?.outputTokens ?? 0,
      })
      .onConflict((conflict) =>
        conflict.columns(['incident_id', 'round', 'exchange', 'agent', 'step']).doUpdateSet({ step: key.step }),
      )
      .returningAll()
      .executeTakeFirstOrThrow();
    return storedStep(row);
  }

  /** Of one agent's turn or, without `agent`, of all the turns of an exchange. */
  async finished({ incidentId, round, exchange, agent }: ExchangeKey & { agent?: string }): Promise<StoredStep[]> {
    const rows = await this.#db
      .selectFrom('steps')
      .selectAll()
      .where((where) => where.and({ incident_id: incidentId, round, exchange, ...(agent !== undefined && { agent }) }))
      .orderBy('step')
      .execute();
    return rows.map(storedStep);
  }

  /** Gives the number of attempts at this step that have failed. One that died with its worker is not among them. */
  async failAttempt(key: StepKey, attempt: number, errorClass: string, detail: string): Promise<number> {
    const step = { ...columnsOf(key), step: key.step };
    await this.#db
      .insertInto('attempts')
      .values({ ...step, attempt, error_class: errorClass, detail, at: new Date().toISOString() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const { failed } = await this.#db
      .selectFrom('attempts')
      .select((column) => column.fn.count('error_class').as('failed'))
      .where((where) => where.and(step))
      .executeTakeFirstOrThrow();
    return Number(failed);
  }

  /** Keeps messages that came after their turn's deadline, so that the record can say what became of them. */
  async keepLate(key: TurnKey, messages: unknown[]): Promise<void> {
    await this.#db
      .insertInto('late_messages')
      .values({ ...columnsOf(key), body: JSON.stringify(messages) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** The late messages of this round's earlier exchanges. */
  async late({ incidentId, round, exchange }: ExchangeKey): Promise<(TurnKey & { messages: unknown[] })[]> {
    const rows = await this.#db
      .selectFrom('late_messages')
      .select(['agent', 'exchange', 'body'])
      .where((where) => where.and({ incident_id: incidentId, round }))
      .where('exchange', '<', exchange)
      .orderBy('exchange')
      .execute();
    return rows.map(({ body, ...turn }) => ({ incidentId, round, ...turn, messages: JSON.parse(body) }));
  }

  async forgetLate(key: TurnKey): Promise<void> {
    await this.#db
      .deleteFrom('late_messages')
      .where((where) => where.and(columnsOf(key)))
      .execute();
  }

  async usage(incidentId: string): Promise<Usage> {
    const sums = await this.#db
      .selectFrom('steps')
      .select(({ fn }: ExpressionBuilder<Tables, 'steps'>) => [
        fn.sum('model_calls').as('calls'),
        fn.sum('input_tokens').as('input'),
        fn.sum('output_tokens').as('output'),
      ])
      .where('incident_id', '=', incidentId)
      .executeTakeFirstOrThrow();
    return { modelCalls: Number(sums.calls), inputTokens: Number(sums.input), outputTokens: Number(sums.output) };
  }
}

function storedStep({ agent, step, body, active_ms }: Tables['steps']): StoredStep {
  return { agent, step, result: JSON.parse(body), activeMs: active_ms };
}
