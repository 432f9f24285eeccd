import { type Migration, Migrator } from 'kysely';
import { up as record } from './migrations/001-record.ts';
import { up as telemetry } from './migrations/002-telemetry.ts';
import { up as service } from './migrations/003-service.ts';
import { up as evaluation } from './migrations/004-evaluation.ts';
import { up as advisories } from './migrations/005-advisories.ts';
import { up as remoteAgents } from './migrations/006-remote-agents.ts';
import { up as memory } from './migrations/007-memory.ts';
import { up as authority } from './migrations/008-authority.ts';
import { up as followers } from './migrations/009-followers.ts';
import { up as memoryTraits } from './migrations/010-memory-traits.ts';
import { up as unknownUsage } from './migrations/011-unknown-usage.ts';
import { up as otherTraces } from './migrations/012-other-traces.ts';
import { up as labels } from './migrations/013-labels.ts';
import { up as simulators } from './migrations/014-simulators.ts';
import { up as health } from './migrations/015-health.ts';
import { up as access } from './migrations/016-access.ts';
import { up as memorySubjects } from './migrations/017-memory-subjects.ts';
import { up as forks } from './migrations/018-forks.ts';
import { up as erasures } from './migrations/019-erasures.ts';
import { up as judgeQueue } from './migrations/020-judge-queue.ts';
import type { Database } from './tables.ts';

/** Add to the end. A released migration never changes. */
const MIGRATIONS: Record<string, Migration> = {
  '001-record': { up: record },
  '002-telemetry': { up: telemetry },
  '003-service': { up: service },
  '004-evaluation': { up: evaluation },
  '005-advisories': { up: advisories },
  '006-remote-agents': { up: remoteAgents },
  '007-memory': { up: memory },
  '008-authority': { up: authority },
  '009-followers': { up: followers },
  '010-memory-traits': { up: memoryTraits },
  '011-unknown-usage': { up: unknownUsage },
  '012-other-traces': { up: otherTraces },
  '013-labels': { up: labels },
  '014-simulators': { up: simulators },
  '015-health': { up: health },
  '016-access': { up: access },
  '017-memory-subjects': { up: memorySubjects },
  '018-forks': { up: forks },
  '019-erasures': { up: erasures },
  '020-judge-queue': { up: judgeQueue },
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
