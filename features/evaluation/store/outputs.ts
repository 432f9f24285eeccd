import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import { hashOf } from '../../../protocol/canonical.ts';
import type { Database, Tables } from '../../../store/tables.ts';
import type { Subject } from '../score.ts';

/** The source of all agents' turns. Files, case sets, reruns and services each have their own. */
export const INCIDENTS = 'incidents';

const ROWS_PER_INSERT = 200;

export interface TurnPlace {
  incidentId: string;
  round: number;
  exchange: number;
  agent: string;
  /** The entry at which the record gives the agent's view. */
  viewSeq: number;
  /** Of its `invoke_agent` span, or null with tracing off. */
  spanId: string | null;
  traceId: string | null;
  /** The model's name or, without one, the kind of agent. */
  model: string;
  prompt: string | null;
}

/** Where another application's output came from. */
interface SpanPlace {
  service: string;
  traceId: string;
  spanId: string;
  agent: string | null;
  model: string | null;
}

/** Something to be judged. A turn's context is not kept, since the record gives it. */
export type Output = { id: string; source: string; name: string; position: number; at: string; span?: SpanPlace } & (
  | { turn: null; subject: Subject }
  | { turn: TurnPlace; subject: Omit<Subject, 'context' | 'unverified'> & { plans: unknown[] } }
);

export interface OutputScope {
  source: string;
  incidentId?: string | undefined;
  round?: number | undefined;
  agent?: string | undefined;
  model?: string | undefined;
  prompt?: string | undefined;
}

/** Ids are spread evenly, so their order is a random one that never changes. */
export function outputId(source: string, name: string): string {
  return hashOf([source, name]).slice(0, 24);
}

/** By its id, so that every attempt draws the same sample. */
export function isSampled({ id }: Output, share: number): boolean {
  return Number.parseInt(id.slice(0, 8), 16) < share * 2 ** 32;
}

export function within(scope: OutputScope): (where: ExpressionBuilder<Tables, 'outputs'>) => Expression<SqlBool> {
  const { source, incidentId, round, agent, model, prompt } = scope;
  return (where) =>
    where.and({
      'outputs.source': source,
      'outputs.incident_id': incidentId,
      'outputs.round': round,
      'outputs.agent': agent,
      'outputs.model': model,
      'outputs.prompt': prompt,
    });
}

export class Outputs {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** An output that is already stored stays as it is. */
  async add(outputs: Output[]): Promise<void> {
    for (let start = 0; start < outputs.length; start += ROWS_PER_INSERT) {
      await this.#db
        .insertInto('outputs')
        .values(outputs.slice(start, start + ROWS_PER_INSERT).map(rowOf))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  async find(id: string): Promise<Output | null> {
    const row = await this.#db.selectFrom('outputs').select('body').where('id', '=', id).executeTakeFirst();
    return row ? JSON.parse(row.body) : null;
  }

  /** Those that no judge has assessed. */
  async unassessed(scope: OutputScope): Promise<Output[]> {
    const rows = await this.#db
      .selectFrom('outputs')
      .leftJoin('assessments', 'assessments.output_id', 'outputs.id')
      .select('body')
      .where(within(scope))
      .where('assessments.output_id', 'is', null)
      .orderBy('position')
      .execute();
    return rows.map(({ body }) => JSON.parse(body));
  }

  /** In the order in which they were said, or stand in their file. */
  async list(scope: OutputScope, limit?: number): Promise<Output[]> {
    const rows = await this.#db
      .selectFrom('outputs')
      .select('body')
      .where(within(scope))
      .orderBy('incident_id')
      .orderBy('round')
      .orderBy('position')
      .orderBy('at')
      .orderBy('id')
      .$if(limit !== undefined, (query) => query.limit(limit ?? 0))
      .execute();
    return rows.map(({ body }) => JSON.parse(body));
  }
}

function rowOf(output: Output): Tables['outputs'] {
  const { id, source, name, position, at, turn, span } = output;
  const { incidentId = null, round = 0, prompt = null } = turn ?? {};
  const { agent = null, model = null } = turn ?? span ?? {};
  return {
    id,
    source,
    name,
    position,
    at,
    incident_id: incidentId,
    round,
    agent,
    model,
    prompt,
    body: JSON.stringify(output),
  };
}
