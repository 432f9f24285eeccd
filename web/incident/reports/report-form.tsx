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
import { Muted } from '../../ui/text.tsx';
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
  const { reading, isCurrent, error } = useReading(state.id, { text: words, ...stated });
  const send = useWrite<ReportBody, Receipt>(incidentPath(state.id, '/reports'), { prefix: 'report' });
  const topic = stated.topic ?? reading?.topic ?? undefined;
  const place = stated.place ?? reading?.place ?? undefined;
  const present = stated.present ?? reading?.present ?? undefined;
  const isWhole = topic !== undefined && place !== undefined && present !== undefined;
  const correct = (change: Stated): void => setStated({ ...stated, ...change });

  const begin = (transcript: Transcript | null): void => {
    setHeard(transcript);
    setText(transcript?.text ?? '');
    setStated({});
  };
  const submit = (): void => {
    if (!isCurrent || !isWhole) return;
    const afterSeq = state.seq;
    // All three are stated, so the server reads nothing anew, and what is shown is what is sent.
    send.mutate(
      { text, reporter: reporter.trim() || undefined, topic, place, present },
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
              onChange={({ target }) => {
                setText(target.value);
                // Choices made for words that have been wiped would be sent with the next ones.
                if (target.value.trim() === '') setStated({});
              }}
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
                value={topic ?? ''}
                onChange={(id) => correct({ topic: id || undefined })}
              />
            )}
          </Field>
          <Field label="Claim">
            {(control) => (
              <Select
                {...control}
                blank="Not said"
                choices={SIDES}
                value={String(present ?? '')}
                onChange={(side) => correct({ present: side === '' ? undefined : side === 'true' })}
              />
            )}
          </Field>
          <Field label="Place">
            {(control) => (
              <Select
                {...control}
                blank="Not said"
                choices={choicesOf(form.places)}
                value={place ?? ''}
                onChange={(id) => correct({ place: id || undefined })}
              />
            )}
          </Field>
        </fieldset>
        <Field label="Who reports it" hint="You, if left empty. One name counts as one source.">
          {(control) => <Input {...control} value={reporter} onChange={({ target }) => setReporter(target.value)} />}
        </Field>
        {isCurrent && !isWhole && <Muted>Choose what the words have not said, or say it in them.</Muted>}
        {(send.error ?? error) && <Callout tone="bad">{(send.error ?? error)?.message}</Callout>}
        <Row>
          <Spacer />
          {heard && <Button onClick={() => begin(null)}>Discard</Button>}
          <Button type="submit" variant="primary" icon={Send} busy={send.isPending} disabled={!isCurrent || !isWhole}>
            {heard ? 'Confirm and report' : 'Report'}
          </Button>
        </Row>
      </Stack>
    </form>
  );
}

const TYPING_PAUSE_MS = 200;

interface Understood {
  reading: ReportReading | undefined;
  /** False while it is still that of earlier words or choices. */
  isCurrent: boolean;
  error: Error | null;
}

/** How the server reads these words with these choices, asked once the typing pauses. */
function useReading(id: string, body: WordsBody): Understood {
  const path = incidentPath(id, '/reports/reading');
  const { data, isPlaceholderData, error } = useQuery({
    queryKey: ['reading', id, body],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      return request<ReportReading>(path, { method: 'POST', body });
    },
    enabled: body.text !== '',
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
  const reading = body.text === '' ? undefined : data;
  return { reading, isCurrent: reading !== undefined && !isPlaceholderData, error };
}
