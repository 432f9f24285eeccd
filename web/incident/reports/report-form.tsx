import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type {
  ReportForm as Form,
  Receipt,
  ReportBody,
  ReportReading,
  Transcript,
  WordsBody,
} from '../../../api/types.ts';
import { incidentPath, request } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { Button } from '../../ui/button.tsx';
import { type Choice, Field, Input, Select, TextArea } from '../../ui/field.tsx';
import { percent } from '../../ui/format.ts';
import { Row, Spacer, Stack } from '../../ui/layout.tsx';
import { Callout } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import type { Sent } from '../evidence/receipt.tsx';
import { Recorder } from './recorder.tsx';
import styles from './reports.module.css';

type Stated = Omit<WordsBody, 'text'>;

const SIDES: Choice[] = [
  { value: 'true', label: 'It is so' },
  { value: 'false', label: 'It is not so' },
];

const choicesOf = (terms: Form['topics']): Choice[] => terms.map(({ id, label }) => ({ value: id, label }));

export function ReportForm({ form, onSent }: { form: Form; onSent(sent: Sent): void }): ReactNode {
  const { state } = useIncident();
  const [text, setText] = useState('');
  const [reporter, setReporter] = useState('');
  const [stated, setStated] = useState<Stated>({});
  const [heard, setHeard] = useState<Transcript | null>(null);
  const words = text.trim().slice(0, form.textLength);
  const reading = useReading(state.id, words);
  const send = useWrite<ReportBody, Receipt>(incidentPath(state.id, '/reports'), { prefix: 'report' });
  const shown = { ...reading, ...stated };
  const correct = (change: Stated): void => setStated({ ...stated, ...change });

  const begin = (transcript: Transcript | null): void => {
    setHeard(transcript);
    setText(transcript?.text ?? '');
    setStated({});
  };
  const submit = (): void => {
    const afterSeq = state.seq;
    send.mutate(
      { text, reporter: reporter.trim() || undefined, ...stated },
      {
        onSuccess({ id }) {
          onSent({ id, afterSeq });
          begin(null);
        },
      },
    );
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <Stack gap={3}>
        <Field label="What is reported">
          {(control) => (
            <TextArea
              {...control}
              required
              rows={3}
              maxLength={form.textLength}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          )}
        </Field>
        <Recorder speech={form.speech} onHeard={begin} />
        {heard && (
          <Callout tone="accent">
            Check the transcript above, and correct it if need be. Nothing is reported until you confirm it.
            {heard.confidence !== null && ` Confidence: ${percent(heard.confidence)}.`}
          </Callout>
        )}
        <fieldset className={styles.reading}>
          <legend>Understood as</legend>
          <Field label="Kind">
            {(control) => (
              <Select
                {...control}
                blank="Not said"
                choices={choicesOf(form.topics)}
                value={shown.topic ?? ''}
                onChange={(topic) => correct({ topic: topic || undefined })}
              />
            )}
          </Field>
          <Field label="Claim">
            {(control) => (
              <Select
                {...control}
                choices={SIDES}
                value={String(shown.present ?? true)}
                onChange={(side) => correct({ present: side === 'true' })}
              />
            )}
          </Field>
          <Field label="Place">
            {(control) => (
              <Select
                {...control}
                blank="Not said"
                choices={choicesOf(form.places)}
                value={shown.place ?? ''}
                onChange={(place) => correct({ place: place || undefined })}
              />
            )}
          </Field>
        </fieldset>
        <Field label="Who reports it" hint="You, if left empty. One name counts as one source.">
          {(control) => <Input {...control} value={reporter} onChange={({ target }) => setReporter(target.value)} />}
        </Field>
        {send.error && <Callout tone="bad">{send.error.message}</Callout>}
        <Row>
          <Spacer />
          {heard && <Button onClick={() => begin(null)}>Discard</Button>}
          <Button type="submit" variant="primary" icon={Send} busy={send.isPending}>
            {heard ? 'Confirm and report' : 'Report'}
          </Button>
        </Row>
      </Stack>
    </form>
  );
}

const TYPING_PAUSE_MS = 200;

/** How the server would read these words, asked once the typing pauses. */
function useReading(id: string, text: string): ReportReading | undefined {
  const path = incidentPath(id, '/reports/reading');
  const { data } = useQuery({
    queryKey: ['reading', id, text],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      return request<ReportReading>(path, { method: 'POST', body: { text } });
    },
    enabled: text !== '',
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
  return text === '' ? undefined : data;
}
