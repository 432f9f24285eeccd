import { Armchair } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Summary } from '../../api/types.ts';
import { seatLink } from '../data/links.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { incidentPath } from '../data/request.ts';
import { useSession } from '../data/session.ts';
import { TimeLeft } from '../incidents/deadline.tsx';
import { LinkButton } from '../ui/button.tsx';
import { Callout } from '../ui/states.tsx';
import { useIncident } from './context.ts';

/** The people whose turns the round waits for. A turn is in the record only once it is over. */
export function AwaitedPeople(): ReactNode {
  const { state, live, nameOf } = useIncident();
  const name = useSession().data?.name;
  const enabled = live && state.status !== 'closed' && state.agents.some(({ kind }) => kind === 'person');
  const { data } = useRead<Summary>(incidentPath(state.id), {}, { enabled, refetchInterval: POLL_MS, retry: false });
  if (!enabled) return null;
  return data?.seats.map(
    ({ agent, person, turn }) =>
      turn?.ended === false && (
        <Callout
          key={agent}
          banner
          icon={Armchair}
          action={person === name && <LinkButton href={seatLink(state.id, agent)}>Take your turn</LinkButton>}
        >
          The round waits for {person}, in the seat of {nameOf(agent)}: <TimeLeft until={turn.dueAt} />.
        </Callout>
      ),
  );
}
