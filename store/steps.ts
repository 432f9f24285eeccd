import { group, max, rollup, sum } from 'd3-array';
import type { Spend } from '../protocol/reducers/turn.ts';
import type { Step, Usage } from '../protocol/step.ts';
import { BUDGETED_TOKENS } from './spending.ts';
import type { Database, Tables } from './tables.ts';
import { unsynced } from './unsynced.ts';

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

/** The finished steps of agents' turns, which make up their transcripts. */
export class Steps {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The first attempt to finish wins, and every attempt gets the winner's result. A step that costs nothing to take again `isRepeatable`. */
  finish(key: StepKey, result: Step, activeMs: number, isRepeatable = false): Promise<StoredStep> {
    const finish = (db: Database): Promise<StoredStep> => this.#finish(db, key, result, activeMs);
    return isRepeatable ? unsynced(this.#db, finish) : finish(this.#db);
  }

  async #finish(db: Database, key: StepKey, result: Step, activeMs: number): Promise<StoredStep> {
    const row = await db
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

  /** By round. Turns run side by side, so an exchange takes as long as its slowest. */
  async spendByRound(incidentId: string): Promise<Map<number, Spend>> {
    const turns = await this.#db
      .selectFrom('steps')
      .select(['round', 'exchange'])
      .select(({ fn, eb }) => [
        fn.sum('active_ms').as('ms'),
        fn.sum(eb('input_tokens', '+', eb.ref('output_tokens'))).as('tokens'),
      ])
      .where('incident_id', '=', incidentId)
      .groupBy(['round', 'exchange', 'agent'])
      .execute();
    const calls = await this.#db
      .selectFrom('attempts')
      .select(['round', BUDGETED_TOKENS.as('tokens')])
      .where('incident_id', '=', incidentId)
      .groupBy('round')
      .execute();
    const called = new Map(calls.map(({ round, tokens }) => [round, Number(tokens)]));
    const spendOf = (own: typeof turns): Spend => ({
      activeMs: sum(group(own, ({ exchange }) => exchange).values(), (exchange) =>
        max(exchange, ({ ms }) => Number(ms)),
      ),
      // A step that was cut off has only its calls to show, and an agent that counts for itself only its steps.
      tokens: Math.max(
        called.get(own[0]?.round ?? 0) ?? 0,
        sum(own, ({ tokens }) => Number(tokens)),
      ),
    });
    const cutOff = [...called].map(([round, tokens]) => [round, { activeMs: 0, tokens }] as const);
    return new Map([...cutOff, ...rollup(turns, spendOf, ({ round }) => round)]);
  }

  /** Of every stored attempt, failed or not, and of the steps whose agents reported their own. */
  async usage(incidentId: string): Promise<Usage> {
    const columns = ['model_calls', 'input_tokens', 'output_tokens'] as const;
    const called = this.#db.selectFrom('attempts').where('incident_id', '=', incidentId).where('model', 'is not', null);
    const reported = this.#db
      .selectFrom('steps')
      .select(columns)
      .where('incident_id', '=', incidentId)
      // The index then skips the steps that used nothing, which are all those of rule agents.
      // With `> (0, 0, 0)`, SQLite would walk through them.
      .where(({ refTuple, tuple, eb }) => eb(refTuple(...columns), '>=', tuple(0, 0, 1)))
      .where(({ refTuple, eb }) =>
        eb(
          refTuple('round', 'exchange', 'agent', 'step'),
          'not in',
          called.select(['round', 'exchange', 'agent', 'step']).$asTuple('round', 'exchange', 'agent', 'step'),
        ),
      );
    const sums = await this.#db
      .selectFrom(reported.unionAll(called.select(columns)).as('used'))
      .select(({ fn }) => [
        fn.sum('model_calls').as('calls'),
        fn.sum('input_tokens').as('input'),
        fn.sum('output_tokens').as('output'),
        called.where('estimated_tokens', '>', 0).select(fn.countAll().as('calls')).as('unknown'),
      ])
      .executeTakeFirstOrThrow();
    const known = {
      modelCalls: Number(sums.calls),
      inputTokens: Number(sums.input),
      outputTokens: Number(sums.output),
    };
    return Number(sums.unknown) > 0 ? { ...known, callsWithoutUsage: Number(sums.unknown) } : known;
  }
}

function storedStep({ agent, step, body, active_ms }: Tables['steps']): StoredStep {
  return { agent, step, result: JSON.parse(body), activeMs: active_ms };
}
