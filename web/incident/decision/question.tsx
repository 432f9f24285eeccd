import { type ReactNode, useState } from 'react';
import type { DecisionBody, OpenEscalation, Option } from '../../../api/types.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { TimeLeft } from '../../incidents/deadline.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { capital, moment, words } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { ReasonField } from '../../ui/reason-field.tsx';
import { Callout } from '../../ui/states.tsx';
import { Muted } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { useIncident } from '../context.ts';
import { type Candidate, Comparison } from '../plans/comparison.tsx';
import { TargetKey } from '../plans/targets.tsx';
import { Moved } from './moved.tsx';
import styles from './question.module.css';

interface QuestionProps {
  escalation: OpenEscalation;
  readAtSeq: number;
  /** The question that has taken this one's place. */
  successor: OpenEscalation | undefined;
  onReplace(next: OpenEscalation): void;
  onDone(): void;
}

export function Question({ escalation, readAtSeq, successor, onReplace, onDone }: QuestionProps): ReactNode {
  const { state, operates, live } = useIncident();
  const [picked, setPicked] = useState({ escalationId: '', choice: '' });
  const [reason, setReason] = useState('');
  const decide = useWrite<DecisionBody>(incidentPath(state.id, '/decisions'), {
    onSuccess() {
      toast('good', 'Your decision is in the record');
      onDone();
    },
  });
  const gone = !state.escalations.some(({ id }) => id === escalation.id) && !decide.isPending;
  const { unanswered } = escalation;
  const answers = operates && !gone;
  const choice = escalation.options.find(({ id }) => picked.escalationId === escalation.id && id === picked.choice);

  const radio = (option: Option, label: string): ReactNode => (
    <label className={styles.option}>
      <input
        type="radio"
        name={escalation.id}
        required
        disabled={!answers}
        checked={option === choice}
        onChange={() => setPicked({ escalationId: escalation.id, choice: option.id })}
      />
      {label}
    </label>
  );
  const candidates = escalation.options.flatMap((option): Candidate[] => {
    const { id, label, forecast, acceptedBy = [], objections = [] } = option;
    return forecast
      ? [{ id, heading: radio(option, words(id)), summary: label, forecast, acceptedBy, objections }]
      : [];
  });
  const moveOn = (): void => {
    decide.reset();
    if (successor) onReplace(successor);
    else onDone();
  };

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (choice)
          decide.mutate({
            escalationId: escalation.id,
            stateVersion: escalation.stateVersion,
            choice: choice.id,
            reason,
          });
      }}
    >
      <Panel
        flush
        title={escalation.subject ? capital(escalation.subject) : 'The agents need a person to choose'}
        hint={`at state version ${escalation.stateVersion}`}
        actions={candidates.length > 0 && <TargetKey />}
      >
        <div className={styles.why}>
          <p>{escalation.reason}</p>
          {unanswered && !gone && (
            <Callout tone="warn">
              <strong>{live ? <TimeLeft until={unanswered.at} /> : `Until ${moment(unanswered.at)}`}.</strong> If nobody
              answers, the standing instruction of {unanswered.by} takes {words(unanswered.choice)}
              {unanswered.choose === 'least-bad' && ', whose worst miss of a known floor is the smallest'}.
            </Callout>
          )}
          {escalation.proof && (
            <p>
              <Badge tone="accent">Proved by {escalation.proof.method}</Badge>{' '}
              {!escalation.reason.includes(escalation.proof.statement) && escalation.proof.statement}
            </p>
          )}
        </div>
        {candidates.length > 0 && (
          <Comparison
            label="Trade-off"
            voters={state.rounds.at(-1)?.voters ?? []}
            candidates={candidates}
            chosen={choice?.id}
          />
        )}
        <div className={styles.answer}>
          {gone && live && (
            <Moved
              escalationId={escalation.id}
              afterSeq={readAtSeq}
              action={<Button onClick={moveOn}>{successor ? 'Show the new choice' : 'Dismiss'}</Button>}
            />
          )}
          {escalation.options
            .filter(({ forecast }) => !forecast)
            .map((option) => (
              <div key={option.id}>{radio(option, option.label)}</div>
            ))}
          {choice?.missed && choice.missed.length > 0 && answers && (
            <Callout tone="warn">
              <strong>{words(choice.id)} goes below a floor, which only a person may allow:</strong>{' '}
              {choice.missed.map(({ message }) => message).join('. ')}.
            </Callout>
          )}
          {decide.error && !gone && <Callout tone="bad">{decide.error.message}</Callout>}
          {operates ? (
            <div className={styles.send}>
              <ReasonField value={reason} onChange={setReason} />
              <Button type="submit" variant="primary" disabled={gone} busy={decide.isPending}>
                {choice ? `Decide: ${words(choice.id)}` : 'Decide'}
              </Button>
            </div>
          ) : (
            !gone && (
              <Muted>{live ? 'Only an operator can decide.' : 'This is the past. Go back to now to decide.'}</Muted>
            )
          )}
        </div>
      </Panel>
    </form>
  );
}
