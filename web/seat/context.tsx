import { createContext, type ReactNode, use, useState } from 'react';
import type { Seat, Speech } from '../../api/types.ts';
import { incidentPath } from '../data/request.ts';

export const seatPath = (id: string, agent: string, rest = ''): string =>
  incidentPath(id, `/seats/${encodeURIComponent(agent)}${rest}`);

/** A message that has not been sent. `key` tells it from the others, and `label` says what it does. */
export interface Drafted {
  key: string;
  label: string;
  speech: Speech;
}

interface SeatContext {
  seat: Seat;
  /** The person may speak now. */
  isOpen: boolean;
  drafts: Drafted[];
  has(key: string): boolean;
  /** Replaces those that have the same keys. */
  draft(...messages: Drafted[]): void;
  discard(key: string): void;
  nameOf(agent: string): string;
  path(rest: string): string;
}

const Context = createContext<SeatContext | null>(null);

/** Drafts belong to one turn. None is carried into the next, where it would answer what the person has not read. */
export function SeatProvider({ seat, children }: { seat: Seat; children: ReactNode }): ReactNode {
  const place = `${seat.incidentId}/${seat.agent}/${seat.turn?.round}/${seat.turn?.exchange}`;
  const [kept, setKept] = useState({ place, drafts: [] as Drafted[] });
  const drafts = kept.place === place ? kept.drafts : [];
  const value: SeatContext = {
    seat,
    isOpen: seat.turn?.ended === false,
    drafts,
    has: (key) => drafts.some((one) => one.key === key),
    draft: (...messages) =>
      setKept({ place, drafts: [...new Map([...drafts, ...messages].map((one) => [one.key, one])).values()] }),
    discard: (key) => setKept({ place, drafts: drafts.filter((one) => one.key !== key) }),
    nameOf: (agent) => seat.roster.find(({ id }) => id === agent)?.name ?? agent,
    path: (rest) => seatPath(seat.incidentId, seat.agent, rest),
  };
  return <Context value={value}>{children}</Context>;
}

export function useSeat(): SeatContext {
  const context = use(Context);
  if (!context) throw new Error('useSeat was called outside the page of a seat.');
  return context;
}
