import type { ReactNode } from 'react';
import { list, number } from '../ui/format.ts';
import { Muted } from '../ui/text.tsx';
import { AgentName } from './agent.tsx';
import { useIncident } from './context.ts';
import { PlanChip } from './plans/plan.tsx';
import styles from './standing.module.css';
import { toEntry, ViewLink } from './view.tsx';

/** What an operator must see at once, above every tab. */
export function Standing(): ReactNode {
  const { state } = useIncident();
  return (
    <dl className={styles.standing}>
      <div>
        <dt>State version</dt>
        <dd className={styles.version}>{state.stateVersion}</dd>
        <dd className={styles.note}>
          {state.roundCount > 0 ? `Round ${state.roundCount}` : 'No round yet'} · minute{' '}
          {number(Math.floor(state.timeSeconds / 60))}
        </dd>
      </div>
      <div>
        <dt>Plan in force</dt>
        <PlanInForce />
      </div>
      <div>
        <dt>{state.blockers.length > 0 ? 'Who is blocking' : 'Where it stands'}</dt>
        <Blockers />
      </div>
    </dl>
  );
}

function PlanInForce(): ReactNode {
  const { state, nameOf } = useIncident();
  const { plan, stateVersion, leadingPlanHash } = state;
  if (!plan) {
    return (
      <>
        <dd>None at state version {stateVersion}</dd>
        {leadingPlanHash && (
          <dd className={styles.note}>
            <PlanChip hash={leadingPlanHash} round={state.roundCount} /> has most acceptances
          </dd>
        )}
      </>
    );
  }
  return (
    <>
      <dd className={styles.line}>
        <PlanChip hash={plan.planHash} round={plan.basis === 'human' ? null : plan.round} />{' '}
        {plan.basis === 'human' ? 'Decided by a person' : `Agreed by ${list(plan.acceptedBy.map(nameOf))}`}
      </dd>
      <dd className={styles.summary} title={plan.summary}>
        {plan.summary}
      </dd>
    </>
  );
}

function Blockers(): ReactNode {
  const { blockers, headline, queuedEvidence, escalations } = useIncident().state;
  return (
    <dd className={styles.blockers} tabIndex={blockers.length > 3 ? 0 : undefined}>
      {blockers.length === 0 && <p>{headline}</p>}
      {blockers.map(({ agent, text, seq }) => (
        <p key={agent} className={styles.blocker}>
          <AgentName agent={agent} />
          {seq === null ? (
            <span>{text}</span>
          ) : (
            <ViewLink to={toEntry(seq)} className={styles.why} title={text}>
              {text}
            </ViewLink>
          )}
        </p>
      ))}
      {escalations.length > 0 && blockers.length === 0 && <ViewLink to={{ tab: 'decision' }}>See the choice</ViewLink>}
      {queuedEvidence.map(({ id, seq, summary }) => (
        <p key={id}>
          <Muted>Queued until this round ends:</Muted> <ViewLink to={toEntry(seq)}>{summary}</ViewLink>
        </p>
      ))}
    </dd>
  );
}
