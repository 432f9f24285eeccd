import { openBoard, openEscalation, openState, openSummary, readsSecrets } from '../../features/access/withhold.ts';
import { audiencesOf } from '../../features/advisories/read.ts';
import { audiencesSchema } from '../../features/advisories/shapes.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { describeCatalogue } from '../../service/scenario/catalogue.ts';
import { boardPageSchema, boardQuerySchema } from '../../service/shapes/board.ts';
import { type Catalogue, catalogueSchema } from '../../service/shapes/catalogue.ts';
import { attentionSchema, incidentListSchema, listQuerySchema } from '../../service/shapes/list.ts';
import { incidentStateSchema, stateQuerySchema } from '../../service/shapes/state.ts';
import { summarySchema } from '../../service/shapes/summary.ts';
import { needsAttention } from '../../service/viewing/attention.ts';
import { listBoards } from '../../service/viewing/board.ts';
import { listIncidents } from '../../service/viewing/list.ts';
import { stateAt } from '../../service/viewing/state.ts';
import type { Services } from '../context.ts';
import { incidentParams as params, type Router } from '../router.ts';

export function addIncidentRoutes(router: Router, { archive }: Services): void {
  const needs = 'read';
  let catalogue: Catalogue | undefined;

  router.add(
    'GET /catalogue',
    { name: 'getCatalogue', summary: 'The presets, domains and kinds of agent.', needs, result: catalogueSchema },
    async () => {
      catalogue ??= await describeCatalogue(archive.domains);
      return catalogue;
    },
  );

  router.add(
    'GET /incidents',
    {
      name: 'listIncidents',
      summary: 'Incidents, by what they need.',
      needs,
      query: listQuerySchema,
      result: incidentListSchema,
    },
    ({ query }) => listIncidents(archive, query),
  );

  router.add(
    'GET /attention',
    { name: 'getAttention', summary: 'Where a person is needed.', needs, result: attentionSchema },
    async ({ session }) => {
      const attention = await needsAttention(archive);
      return readsSecrets(session) ? attention : { ...attention, calls: attention.calls.map(openEscalation) };
    },
  );

  router.add(
    'GET /incidents/{id}',
    { name: 'getIncident', summary: "An incident's summary.", needs, params, result: summarySchema },
    async ({ params: { id }, session }) => {
      const summary = await summarise(archive, id);
      return readsSecrets(session) ? summary : openSummary(archive, summary);
    },
  );

  router.add(
    'GET /incidents/{id}/state',
    {
      name: 'getState',
      summary: 'Everything as it stood at an entry.',
      needs,
      params,
      query: stateQuerySchema,
      result: incidentStateSchema.extend(audiencesSchema.shape).meta({ id: 'IncidentState' }),
    },
    async ({ params: { id }, query, session }) => {
      const state = await stateAt(archive, id, query);
      return {
        ...(readsSecrets(session) ? state : await openState(archive, state)),
        ...(await audiencesOf(archive, id)),
      };
    },
  );

  router.add(
    'GET /incidents/{id}/rounds',
    {
      name: 'listRounds',
      summary: 'Rounds, with their plans and acceptances.',
      needs,
      params,
      query: boardQuerySchema,
      result: boardPageSchema,
    },
    async ({ params: { id }, query, session }) => {
      const page = await listBoards(archive, id, query);
      if (readsSecrets(session)) return page;
      return { ...page, boards: await Promise.all(page.boards.map((board) => openBoard(archive, id, board))) };
    },
  );
}
