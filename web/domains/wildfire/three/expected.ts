import type { EntryPage, IncidentState, WildfirePicture } from '../../../../api/types.ts';
import { SETTLED, useRead } from '../../../data/read.ts';
import { incidentPath } from '../../../data/request.ts';
import { useIncident } from '../../../incident/context.ts';

/** The picture as it was when the last plan was committed, which holds what was forecast then. */
export function usePictureAtCommit(): WildfirePicture | undefined {
  const { id, seq, stateVersion, plan } = useIncident().state;
  const query = { type: 'plan.committed', order: 'desc', before: seq + 1, limit: 1 };
  // The answer changes only with these, so a running clock asks for nothing more.
  const queryKey = [id, 'last commit', stateVersion, plan?.planHash, plan?.round];
  const commit = useRead<EntryPage>(incidentPath(id, '/entries'), query, { ...SETTLED, queryKey }).data?.entries[0];
  const then = useRead<IncidentState>(
    incidentPath(id, '/state'),
    { seq: commit?.seq },
    { ...SETTLED, enabled: Boolean(commit) },
  );
  return commit && then.data && then.data.seq <= seq ? (then.data.picture as WildfirePicture) : undefined;
}
