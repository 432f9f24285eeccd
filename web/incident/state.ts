import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Board, BoardPage, IncidentState } from '../../api/types.ts';
import { SETTLED, useRead } from '../data/read.ts';
import { incidentPath } from '../data/request.ts';
import { useIncident } from './context.ts';

/**
 * The state at an entry, with one request in flight at most. While the slider is dragged or the record grows quickly,
 * it skips to the latest entry wanted. `first` is shown until another state has arrived.
 */
export function useStateAt(
  first: IncidentState,
  seq: number,
): { state: IncidentState; query: UseQueryResult<IncidentState> } {
  const [asked, setAsked] = useState(seq);
  const [state, setState] = useState(first);
  const initialData = asked === first.seq ? first : undefined;
  const query = useRead<IncidentState>(incidentPath(first.id, '/state'), { seq: asked }, { ...SETTLED, initialData });
  if (asked !== seq && !query.isFetching) setAsked(seq);
  if (query.data && query.data !== state) setState(query.data);
  return { state, query };
}

/** The state holds the latest rounds. Any other had ended by then, so it is asked for once. */
export function useBoard(round: number | null): Board | undefined {
  const { state } = useIncident();
  const recent = state.rounds.find((board) => board.round === round);
  const enabled = round !== null && !recent && round <= state.roundCount;
  const query = { before: (round ?? 0) + 1, limit: 1 };
  const older = useRead<BoardPage>(incidentPath(state.id, '/rounds'), query, { enabled, staleTime: SETTLED.staleTime });
  return recent ?? (enabled ? older.data?.boards[0] : undefined);
}
