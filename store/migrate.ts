import { type Migration, Migrator } from 'kysely';
import * as record from './migrations/001-record.ts';
import * as telemetry from './migrations/002-telemetry.ts';
import * as service from './migrations/004-service.ts';
import * as evaluation from './migrations/005-evaluation.ts';
import * as advisories from './migrations/007-advisories.ts';
import * as remoteAgents from './migrations/008-remote-agents.ts';
import type { Database } from './tables.ts';

/** Add to the end. A released migration never changes. */
const MIGRATIONS: Record<string, Migration> = {
  '001-record': record,
  '002-telemetry': telemetry,
  '004-service': service,
  '005-evaluation': evaluation,
  '007-advisories': advisories,
  '008-remote-agents': remoteAgents,
};

export async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  const { error } = await migrator.migrateToLatest();
  if (!error) return;
  const newer = String(error).includes('previously executed migration');
  const problem = newer ? 'was written by a newer Muster; upgrade this one' : `could not be migrated: ${String(error)}`;
  throw new Error(`The database ${problem}.`, { cause: error });
}
