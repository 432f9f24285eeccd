import { z } from 'zod';
import { actOnAdvisory } from '../../features/advisories/act.ts';
import { exportAdvisory } from '../../features/advisories/export.ts';
import { listAdvisories, requireAdvisory, shown, updateOf } from '../../features/advisories/read.ts';
import {
  advisoryActionSchema,
  advisoryListSchema,
  advisoryQuerySchema,
  advisorySchema,
  advisoryUpdateSchema,
} from '../../features/advisories/shapes.ts';
import { turnStepSchema } from '../../service/shapes/turn.ts';
import { readFeatureSteps } from '../../service/viewing/turn.ts';
import type { Services } from '../context.ts';
import { incidentParams, type Router } from '../router.ts';

const PATH = '/incidents/{id}/advisories/{advisoryId}';
const params = incidentParams.extend({ advisoryId: z.string() });

const EXPORTS = [
  { format: 'text', name: 'Text', as: 'text', mediaType: 'text/plain; charset=utf-8', extension: 'txt' },
  {
    format: 'cap',
    name: 'Cap',
    as: 'CAP 1.2, with status Exercise',
    mediaType: 'application/cap+xml',
    extension: 'cap',
  },
] as const;

export function addAdvisoryRoutes(router: Router, { archive, temporal }: Services): void {
  const needs = 'read';

  router.add(
    'GET /advisories',
    {
      name: 'listAdvisories',
      summary: 'The advisories of one incident, or of all.',
      needs,
      query: advisoryQuerySchema,
      result: advisoryListSchema,
    },
    ({ query }) => listAdvisories(archive, query),
  );

  router.add(
    `GET ${PATH}`,
    {
      name: 'getAdvisory',
      summary: 'An advisory, with every draft and verdict.',
      needs,
      params,
      result: advisorySchema,
    },
    async ({ params: { id, advisoryId } }) => shown(await requireAdvisory(archive, id, advisoryId)),
  );

  router.add(
    `POST ${PATH}`,
    {
      name: 'actOnAdvisory',
      summary: 'Approve, edit or reject an advisory, or overrule its hold.',
      needs: 'operate',
      params,
      body: advisoryActionSchema,
      result: advisorySchema,
    },
    async ({ params: { id, advisoryId }, body, session }) => {
      await actOnAdvisory(archive, temporal, { ...body, incidentId: id, advisoryId, by: session.name });
      return shown(await requireAdvisory(archive, id, advisoryId));
    },
  );

  router.add(
    `GET ${PATH}/steps`,
    {
      name: 'getAdvisorySteps',
      summary: "The model calls behind an advisory's drafts.",
      needs: 'read-secrets',
      params,
      result: z.object({ steps: z.array(turnStepSchema) }),
    },
    async ({ params: { id, advisoryId } }) => {
      await requireAdvisory(archive, id, advisoryId);
      return { steps: await readFeatureSteps(archive, id, advisoryId) };
    },
  );

  router.add(
    `GET ${PATH}/update`,
    {
      name: 'getAdvisoryUpdate',
      summary: 'What has changed in the world since an advisory was drafted, and a text that says so.',
      needs,
      params,
      result: advisoryUpdateSchema,
    },
    ({ params: { id, advisoryId } }) => updateOf(archive, id, advisoryId),
  );

  for (const { format, name, as, mediaType, extension } of EXPORTS) {
    router.add(
      `GET ${PATH}/${format}`,
      { name: `exportAdvisory${name}`, summary: `An approved advisory as ${as}.`, needs, params, mediaType },
      async ({ params: { id, advisoryId }, c }) => {
        const file = await exportAdvisory(archive, id, advisoryId, format);
        c.header(
          'Content-Disposition',
          `attachment; filename*=UTF-8''${encodeURIComponent(`${id}-${advisoryId}`)}.${extension}`,
        );
        return c.body(file, 200, { 'Content-Type': mediaType });
      },
    );
  }
}
