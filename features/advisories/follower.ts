import type { Entry } from '../../protocol/record/entry.ts';
import type { Follower } from '../../store/followers.ts';
import type { Database } from '../../store/tables.ts';
import { type Advisory, type AdvisoryType, advisoryAfter, isAdvisory } from './advisory.ts';
import { advisoryDataSchemas } from './entries.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** What each advisory's entries add up to. It saves reading every record for the queue. */
    advisories: { incident_id: string; id: string; state_version: number; stage: string; at: string; body: string };
  }
}

export const ADVISORY_TYPES = Object.keys(advisoryDataSchemas) as AdvisoryType[];

export const advisoriesFollower: Follower<void> = {
  name: 'advisories',
  types: ADVISORY_TYPES,
  async follow(tx, { incident, entries }) {
    for (const id of new Set(entries.filter(isAdvisory).map(({ data }) => data.advisoryId))) {
      const advisory = await readAdvisory(tx, incident.id, id);
      if (!advisory) continue;
      const columns = { stage: advisory.stage, at: advisory.last.at, body: JSON.stringify(advisory) };
      await tx
        .insertInto('advisories')
        .values({ incident_id: incident.id, id, state_version: advisory.stateVersion, ...columns })
        .onConflict((conflict) => conflict.columns(['incident_id', 'id']).doUpdateSet(columns))
        .execute();
    }
  },
  forget: (tx) => tx.deleteFrom('advisories').execute(),
};

export async function readAdvisory(db: Database, incidentId: string, id: string): Promise<Advisory | undefined> {
  const rows = await db
    .selectFrom('entries')
    .select('body')
    .where('incident_id', '=', incidentId)
    .where('type', 'in', ADVISORY_TYPES)
    // This only spares parsing most of the others.
    .where('body', 'like', `%${id.replace(/[^a-z\d-]+/gi, '%')}%`)
    .orderBy('seq')
    .execute();
  return rows
    .map(({ body }): Entry<AdvisoryType> => JSON.parse(body))
    .filter(({ data }) => data.advisoryId === id)
    .reduce<Advisory | undefined>(advisoryAfter, undefined);
}
