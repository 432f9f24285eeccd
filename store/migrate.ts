import { type Migration, Migrator } from 'kysely';
import * as record from './migrations/001-record.ts';
import * as telemetry from './migrations/002-telemetry.ts';
import * as service from './migrations/003-service.ts';
import * as evaluation from './migrations/004-evaluation.ts';
import * as advisories from './migrations/005-advisories.ts';
import * as remoteAgents from './migrations/006-remote-agents.ts';
import * as memory from './migrations/007-memory.ts';
import * as authority from './migrations/008-authority.ts';
import type { Database } from './tables.ts';

/** Add to the end. A released migration never changes. */
const MIGRATIONS: Record<string, Migration> = {
  '001-record': record,
  '002-telemetry': telemetry,
  '003-service': service,
  '004-evaluation': evaluation,
  '005-advisories': advisories,
  '006-remote-agents': remoteAgents,
  '007-memory': memory,
  '008-authority': authority,
};

/** The caller holds a lock, and has begun a transaction. */
export async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, disableTransactions: true, provider: { getMigrations: async () => MIGRATIONS } });
  const { error } = await migrator.migrateToLatest();
  if (!error) return;
  const newer = String(error).includes('previously executed migration');
  const problem = newer ? 'was written by a newer Muster; upgrade this one' : `could not be migrated: ${String(error)}`;
  throw new Error(`The database ${problem}.`, { cause: error });
}
