import { type Kysely, PostgresAdapter } from 'kysely';

/** For the few things that the two databases spell differently, such as full-text search. */
export function dialectOf<Tables>(db: Kysely<Tables>): 'sqlite' | 'postgres' {
  return db.getExecutor().adapter instanceof PostgresAdapter ? 'postgres' : 'sqlite';
}
