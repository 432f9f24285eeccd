import type { ReactNode } from 'react';
import type { IncidentState } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { useCan } from '../../data/session.ts';
import { GenericWorld } from '../../domains/generic/world.tsx';
import { domainView } from '../../domains/registry.ts';
import { Button } from '../../ui/button.tsx';
import { shortHash } from '../../ui/format.ts';
import { Scroll, Stack } from '../../ui/layout.tsx';
import { Callout } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { useView } from '../view.tsx';
import { AgentCards } from './agent-cards.tsx';
import { KnownMap } from './known-map.tsx';
import { PlanPanel } from './plan-panel.tsx';
import styles from './world-tab.module.css';

export function WorldTab(): ReactNode {
  const { state } = useIncident();
  const [{ plan }, setView] = useView();
  const other = useRead<IncidentState>(
    incidentPath(state.id, '/state'),
    { seq: state.seq, plan },
    { ...SETTLED, enabled: plan !== null },
  );
  // The picture, the plan and its figures all come from one answer, so that they are never of different plans.
  const shown = (plan && !other.isError && other.data) || state;
  const { picture, picturedPlanHash } = shown;
  const { World = GenericWorld, Aside } = domainView(state.domain);
  const readsSecrets = useCan('read-secrets');
  const lost = plan !== null && other.isError;
  const isProposal = picturedPlanHash !== null && picturedPlanHash !== shown.plan?.planHash;
  const back = state.plan ? 'Show the plan in force' : 'Stop showing it';
  return (
    <Scroll>
      <div className={styles.world}>
        <Stack>
          {plan && (
            <Callout
              tone={lost ? 'warn' : 'accent'}
              action={<Button onClick={() => setView({ plan: null })}>{back}</Button>}
            >
              {lost && `Plan ${shortHash(plan)} is not on the table at this entry. `}
              {picturedPlanHash &&
                `The forecast is of ${isProposal ? 'proposal' : 'the plan in force,'} ${shortHash(picturedPlanHash)}.`}
            </Callout>
          )}
          {readsSecrets ? <World picture={picture} /> : <KnownMap />}
          <div className={styles.late}>
            <Stack>
              <PlanPanel state={shown} />
            </Stack>
          </div>
        </Stack>
        <Stack>
          {Aside && picture !== null && <Aside picture={picture} />}
          <div className={styles.late}>
            <AgentCards />
          </div>
        </Stack>
      </div>
    </Scroll>
  );
}
