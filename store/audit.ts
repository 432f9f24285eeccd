import type { AuditAction } from './audit-tables.ts';
import type { Database } from './tables.ts';

/** Nothing ever removes an event, so give it no secret and none of an incident's content. */
export interface AuditEvent {
  action: AuditAction;
  by: string;
  subject: string;
  detail?: string;
  /** Of a write that may be repeated. The same action with the same value is kept once. */
  once?: string;
}

/** Give it the transaction of what it tells of, where there is one. */
export async function audit(db: Database, { action, by, subject, detail = '', once }: AuditEvent): Promise<void> {
  await db
    .insertInto('audit')
    .values({
      ...{ action, subject, detail },
      actor: by,
      at: new Date().toISOString(),
      once: once === undefined ? null : `${action}/${once}`,
    })
    .onConflict((conflict) => conflict.column('once').doNothing())
    .execute();
}
