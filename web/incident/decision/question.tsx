import { type ReactNode, useState } from 'react';
import type { DecisionBody, OpenEscalation, Option } from '../../../api/types.ts';
import { useDraft } from '../../data/draft.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { TimeLeft } from '../../incidents/deadline.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { moment, words } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { ReasonField } from '../../ui/reason-field.tsx';
import { Refusal, RefusalContext } from '../../ui/refusal.tsx';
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

const PROOFS = { enumeration: 'Proved by trying every plan', bound: 'Proved by a limit that no plan can beat' };

interface Draft {
  escalationId: string;
  choice: string;
  reason: string;
}

export function Question({ escalation, readAtSeq, successor, onReplace, onDone }: QuestionProps): ReactNode {
  const { state, operates, live } = useIncident();
  // The reason carries over to a question that replaces this one, and the choice does not.
  const [draft, setDraft] = useDraft<Draft>(JSON.stringify([state.id, 'decision', escalation.subject]));
  const picked = draft ?? { escalationId: '', choice: '', reason: '' };
  const { reason } = picked;
  const [unchosen, setUnchosen] = useState(false);
  const decide = useWrite<DecisionBody>(incidentPath(state.id, '/decisions'), {
    onSuccess() {
      toast('good', 'Your decision is in the record');
      setDraft(null);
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
        checked={live && option === choice}
        onChange={() => setDraft({ reason, escalationId: escalation.id, choice: option.id })}
        onInvalid={(event) => {
          event.preventDefault();
          setUnchosen(true);
        }}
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
    else {
      setDraft(null);
      onDone();
    }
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
        title={escalation.subject ? words(escalation.subject.replace(/:.*/, '')) : 'The agents need a person to choose'}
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
              <Badge tone="accent">{PROOFS[escalation.proof.method]}</Badge>{' '}
              {!escalation.reason.includes(escalation.proof.statement) && escalation.proof.statement}
            </p>
          )}
        </div>
        {candidates.length > 0 && (
          <Comparison
            label="Trade-off"
            voters={state.rounds.at(-1)?.voters ?? []}
            candidates={candidates}
            chosen={live ? choice?.id : undefined}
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
              <strong>{words(choice.id)} is worse than an agent may accept, which only a person may allow:</strong>{' '}
              {choice.missed.map(({ message }) => message).join('. ')}.
            </Callout>
          )}
          {unchosen && !choice && answers && <Callout tone="bad">Choose one of the options first.</Callout>}
          <Refusal error={gone ? null : decide.error} />
          {operates ? (
            <div className={styles.send}>
              <RefusalContext value={decide.error}>
                <ReasonField value={reason} onChange={(reason) => setDraft({ ...picked, reason })} />
              </RefusalContext>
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
