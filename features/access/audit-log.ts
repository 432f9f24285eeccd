import type { Archive } from '../../service/process/archive.ts';
import type { AuditPage, AuditQuery } from './shapes.ts';

/** Newest first. `audit` in store/audit.ts adds to it. */
export async function readAuditLog({ store }: Archive, { action, by, before, limit }: AuditQuery): Promise<AuditPage> {
  const rows = await store.db
    .selectFrom('audit')
    .select(['seq', 'at', 'action', 'actor as by', 'subject', 'detail'])
    .where((where) => where.and({ action, actor: by }))
    .$if(before !== undefined, (query) => query.where('seq', '<', before ?? 0))
    .orderBy('seq', 'desc')
    .limit(limit + 1)
    .execute();
  const events = rows.slice(0, limit);
  return { events, next: rows.length > limit ? (events.at(-1)?.seq ?? null) : null };
}
