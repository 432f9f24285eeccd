import type { ReactNode } from 'react';
import { TimeLeft } from '../incidents/deadline.tsx';
import { list } from '../ui/format.ts';
import { Muted, Toned } from '../ui/text.tsx';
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
        <dd className={styles.counter}>
          <span className={styles.version}>{state.stateVersion}</span>
          <small>rises when evidence changes the world</small>
        </dd>
        <dd className={styles.note}>{state.roundCount > 0 ? `Round ${state.roundCount}` : 'No round yet'}</dd>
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
  const { plan, decision, stateVersion, leadingPlanHash } = state;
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
  const dissenters = decision?.notAgreed.map(
    ({ agent, belowFloor }) => `${nameOf(agent)}${belowFloor ? ' (below its floor)' : ''}`,
  );
  const dissent = dissenters?.length ? `Not agreed by ${list(dissenters)}` : null;
  return (
    <>
      <dd className={styles.line}>
        <PlanChip hash={plan.planHash} round={decision ? null : plan.round} />{' '}
        {decision
          ? `Decided by ${decision.standing ? 'the standing instruction of ' : ''}${decision.by}`
          : plan.basis === 'inherited'
            ? 'Taken over from the parent'
            : `Agreed by ${list(plan.acceptedBy.map(nameOf))}`}
      </dd>
      <dd className={styles.summary} title={plan.summary}>
        {plan.summary}
      </dd>
      {dissent && (
        <dd className={styles.summary} title={dissent}>
          <Toned tone="warn">{dissent}</Toned>
        </dd>
      )}
    </>
  );
}

function Blockers(): ReactNode {
  const { state, live } = useIncident();
  const { blockers, headline, queuedEvidence, escalations } = state;
  const deadline = live && escalations.find(({ unanswered }) => unanswered)?.unanswered;
  return (
    <dd className={styles.blockers} tabIndex={blockers.length > 3 ? 0 : undefined}>
      {deadline && (
        <p>
          <ViewLink to={{ tab: 'decision' }}>
            <TimeLeft until={deadline.at} /> to decide
          </ViewLink>
        </p>
      )}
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
