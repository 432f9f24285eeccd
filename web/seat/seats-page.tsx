'use client';

import { Armchair } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SeatList } from '../../api/types.ts';
import { seatLink } from '../data/links.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { useSession } from '../data/session.ts';
import { Page } from '../shell/page.tsx';
import { Scroll } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { TextLink } from '../ui/text.tsx';
import { TurnState } from './turn-state.tsx';

export function SeatsPage(): ReactNode {
  const list = useRead<SeatList>('/seats', {}, { refetchInterval: POLL_MS });
  const name = useSession().data?.name;
  return (
    <Page title="Your seats" agentKinds={[]}>
      <Loaded query={list}>
        {({ seats }) =>
          seats.length === 0 ? (
            <Empty icon={Armchair} title="You hold no seat in an open incident">
              Whoever starts an exercise can give an agent’s seat to “{name}”. It then appears here.
            </Empty>
          ) : (
            <Scroll flush>
              <Table label="Your seats">
                <Head columns={['Incident', 'Seat', 'Your turn']} />
                <tbody>
                  {seats.map((seat) => (
                    <tr key={`${seat.incidentId}/${seat.agent}`}>
                      <td>
                        <TextLink data-row href={seatLink(seat.incidentId, seat.agent)}>
                          {seat.name}
                        </TextLink>
                      </td>
                      <td>{seat.role.name}</td>
                      <td>
                        <TurnState seat={seat} />
                      </td>
                    </tr>
                  ))}
                </tbody>
              </Table>
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  );
}
