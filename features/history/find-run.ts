import { z } from 'zod';
import type { Archive } from '../../service/process/archive.ts';
import { type TemporalLink, Unavailable } from '../../service/process/temporal-link.ts';
import type { Match } from '../../service/shapes/list.ts';
import { findWorkflow } from '../../service/viewing/search.ts';

/** The workflow that has a run of this id. While Temporal is away, the rest of a search still answers. */
export async function findRun(archive: Archive, temporal: Pick<TemporalLink, 'use'>, text: string): Promise<Match[]> {
  // Nothing but hex digits and dashes reaches Temporal's query.
  const runId = z.guid().safeParse(text.toLowerCase()).data;
  if (!runId) return [];
  const workflowId = await temporal
    .use(async ({ client }) => {
      for await (const run of client.workflow.list({ query: `RunId = '${runId}'` })) return run.workflowId;
      return '';
    })
    .catch((error: unknown) => {
      if (error instanceof Unavailable) return '';
      throw error;
    });
  return (await findWorkflow(archive, workflowId)).map((match) => ({ ...match, id: runId }));
}
