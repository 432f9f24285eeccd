import { readAuditLog } from '../../features/access/audit-log.ts';
import { auditPageSchema, auditQuerySchema } from '../../features/access/shapes.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addAuditRoutes(router: Router, { archive }: Services): void {
  router.add(
    'GET /audit',
    {
      name: 'listAuditEvents',
      summary: 'Who signed in, changed a setting, exported or erased.',
      needs: 'administer',
      query: auditQuerySchema,
      result: auditPageSchema,
    },
    ({ query }) => readAuditLog(archive, query),
  );
}
