'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Seat } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { Page } from '../shell/page.tsx';
import { Badge } from '../ui/badge.tsx';
import { elapsed } from '../ui/format.ts';
import { Scroll, Split, Stack } from '../ui/layout.tsx';
import { Callout, Loaded } from '../ui/states.tsx';
import { SeatProvider, seatPath } from './context.tsx';
import { Discussion } from './discussion.tsx';
import { Observations, World } from './known.tsx';
import { Shortlist, TabledPlans } from './plans.tsx';
import { TurnPanel } from './turn-panel.tsx';
import { TurnState } from './turn-state.tsx';

const PARENT = { href: '/seats', label: 'Your seats' };

/** A seat has no stream, since the record holds what it may not know. */
const SEAT_POLL_MS = 1_000;

export function SeatPage(): ReactNode {
  const [id] = useQueryState('id', { defaultValue: '' });
  const [agent] = useQueryState('agent', { defaultValue: '' });
  const query = useRead<Seat>(
    seatPath(id, agent),
    {},
    { refetchInterval: SEAT_POLL_MS, refetchIntervalInBackground: true },
  );
  const seat = query.data;
  const status = seat && (
    <Badge>{`State version ${seat.stateVersion} · simulated time ${elapsed(seat.timeSeconds)}`}</Badge>
  );
  return (
    <Page title={seat ? `${seat.role.name} in ${seat.name}` : 'Seat'} parent={PARENT} status={status} agentKinds={[]}>
      {seat && query.error && (
        <Callout banner tone="bad">
          This may be out of date. {query.error.message}
        </Callout>
      )}
      <Loaded query={query}>{(loaded) => <OpenSeat seat={loaded} />}</Loaded>
    </Page>
  );
}

function OpenSeat({ seat }: { seat: Seat }): ReactNode {
  const { turn, round, role, voidedRound, planInForce } = seat;
  const side = (
    <Scroll>
      <Stack>
        {turn && !turn.ended && <TurnPanel />}
        <Observations />
        <Discussion />
      </Stack>
    </Scroll>
  );
  return (
    <SeatProvider seat={seat}>
      <Callout banner tone={turn && !turn.ended ? 'accent' : 'neutral'}>
        <TurnState seat={seat} />
        {turn && ` · Round ${turn.round}, exchange ${turn.exchange} of ${round?.maxExchanges}`}
      </Callout>
      {voidedRound !== null && (
        <Callout banner tone="warn">
          New evidence voided your acceptance in round {voidedRound}. No plan has your consent until you accept again.
        </Callout>
      )}
      <Split label="Your turn and the discussion" side={side}>
        <Scroll>
          <Stack>
            <p>
              <strong>Your objective.</strong> {role.objective}
            </p>
            {planInForce !== null && (
              <p>
                <strong>The plan in force.</strong> {planInForce}
              </p>
            )}
            <TabledPlans />
            {turn && !turn.ended && <Shortlist />}
            <World />
          </Stack>
        </Scroll>
      </Split>
    </SeatProvider>
  );
}
