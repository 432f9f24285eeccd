import { type ReactNode, useState } from 'react';
import type { JudgedOutput, LabelRequest, Score } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { useCan } from '../data/session.ts';
import { useWrite } from '../data/write.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Field, Select, TextArea } from '../ui/field.tsx';
import { list, moment } from '../ui/format.ts';
import { Panel, Row, Spacer, Stack } from '../ui/layout.tsx';
import { Muted, Verbatim } from '../ui/text.tsx';
import styles from './assessment.module.css';
import { JudgeBadge, VerdictBadge } from './marks.tsx';
import { judgeName, outputPath } from './run.ts';

type Assessment = JudgedOutput['assessments'][number];

const ORDER = ['fail', 'unscored', 'pass'];
const HOW = { blind: 'labelled it blind', review: 'labelled it', file: 'labels it' };

interface AssessmentProps {
  output: JudgedOutput;
  shown: Assessment | undefined;
  onChoose(grader: Pick<Assessment, 'policy' | 'judge'>): void;
}

export function AssessmentPanel({ output, shown, onChoose }: AssessmentProps): ReactNode {
  if (!shown) {
    return (
      <Panel title="Verdicts">
        <Muted>No judge has scored this output yet.</Muted>
      </Panel>
    );
  }
  const { assessments } = output;
  const calls = shown.call ? [shown.call, ...shown.earlierCalls] : [];
  const choose = (index: string): void => {
    const { policy, judge } = assessments[Number(index)] ?? shown;
    onChoose({ policy, judge });
  };
  return (
    <Panel title="Verdicts" hint={shown.policy} actions={<JudgeBadge {...shown} />} flush>
      <div className={styles.rows}>
        {assessments.length > 1 && (
          <div>
            <Select
              aria-label="Judge and policy"
              choices={assessments.map((given, index) => ({
                value: String(index),
                label: `${judgeName(given)} · ${given.policy}`,
              }))}
              value={String(assessments.indexOf(shown))}
              onChange={choose}
            />
          </div>
        )}
        {shown.scores
          .toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict))
          .map((score) => (
            <ScoreRow key={score.criterion} output={output} score={score} />
          ))}
        {calls.map(({ criteria, system, user, reply }) => (
          <div key={criteria.join()}>
            <Disclosure
              label={`The judge's prompt and reply${criteria.length < shown.scores.length ? ` for ${list(criteria)}` : ''}`}
            >
              <Stack gap={2}>
                <Verbatim>{system}</Verbatim>
                <Verbatim>{user}</Verbatim>
                <Verbatim>{reply ?? 'No reply came.'}</Verbatim>
              </Stack>
            </Disclosure>
          </div>
        ))}
      </div>
    </Panel>
  );
}

function ScoreRow({ output, score }: { output: JudgedOutput; score: Score }): ReactNode {
  const { criterion, verdict, explanation } = score;
  const [giving, setGiving] = useState<'pass' | 'fail' | null>(null);
  const evaluates = useCan('evaluate');
  const labels = output.labels.filter((label) => label.criterion === criterion);
  const standing = labels.length > 0 ? output.standing[criterion] : null;
  const actionOf = (label: string): string =>
    verdict === 'unscored' ? `Label ${label}` : label === verdict ? 'Confirm' : 'Overrule';
  return (
    <article aria-label={criterion}>
      <Row>
        <VerdictBadge verdict={verdict} />
        <strong>{criterion}</strong>
        {verdict !== 'unscored' && standing && standing !== verdict && <Muted>overruled</Muted>}
        {standing === undefined && <Muted>evaluators disagree</Muted>}
        <Spacer />
        {evaluates &&
          (verdict === 'fail' ? (['fail', 'pass'] as const) : (['pass', 'fail'] as const)).map((label) => (
            <Button key={label} variant="quiet" onClick={() => setGiving(label)}>
              {actionOf(label)}
            </Button>
          ))}
      </Row>
      <p>{explanation}</p>
      {labels.map(({ id, by, kind, verdict: label, reason, at }) => (
        <p key={id} className={styles.label}>
          <strong>{by}</strong> {HOW[kind]} <VerdictBadge verdict={label} /> <Muted>{moment(at)}</Muted>
          {reason && <q>{reason}</q>}
        </p>
      ))}
      {giving && (
        <LabelDialog
          id={output.id}
          score={score}
          label={giving}
          action={actionOf(giving)}
          onClose={() => setGiving(null)}
        />
      )}
    </article>
  );
}

interface LabelDialogProps {
  id: string;
  score: Score;
  label: 'pass' | 'fail';
  action: string;
  onClose(): void;
}

function LabelDialog({ id, score, label, action, onClose }: LabelDialogProps): ReactNode {
  const [reason, setReason] = useState('');
  const write = useWrite<LabelRequest>(`${outputPath(id)}/labels`, {
    onSuccess() {
      refresh(outputPath(id));
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Label ${score.criterion} as a ${label}`}
      description="Your label is kept beside the judge's verdict, which stays as it is."
      action={action}
      request={write}
      onSubmit={() => write.mutate({ labels: { [score.criterion]: label }, unsure: [], blind: false, reason })}
      onClose={onClose}
    >
      <Field label="Reason">
        {(control) => (
          <TextArea
            {...control}
            required={action === 'Overrule'}
            maxLength={2_000}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
