import type { UseQueryResult } from '@tanstack/react-query';
import type { Span, Turn, TurnKey } from '../../api/types.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { incidentPath } from '../data/request.ts';

type TurnPlace = TurnKey & { incidentId: string };

export function turnAt({ incidentId, round, exchange, agent }: Pick<Span, keyof TurnPlace>): TurnPlace | null {
  return incidentId && round && exchange && agent ? { incidentId, round, exchange, agent } : null;
}

/** A turn that is under way is asked for again until its span, and what it sent, are in the store. */
export function useTurn(place: TurnPlace | null): UseQueryResult<Turn> {
  const path = place
    ? incidentPath(place.incidentId, `/turns/${place.round}/${place.exchange}/${encodeURIComponent(place.agent)}`)
    : '';
  return useRead<Turn>(
    path,
    {},
    {
      enabled: place !== null,
      refetchInterval: ({ state: { data } }) => !(data?.spanId && data.entries[0]) && POLL_MS,
    },
  );
}
