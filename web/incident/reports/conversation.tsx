import { Send } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ConversationBody, ConversationReply, ReportForm } from '../../../api/types.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { Button } from '../../ui/button.tsx';
import { Field, Input } from '../../ui/field.tsx';
import { Stack } from '../../ui/layout.tsx';
import { Callout } from '../../ui/states.tsx';
import { Unseen } from '../../ui/text.tsx';
import { useReadAloud } from '../brief/read-aloud.ts';
import { useIncident } from '../context.ts';
import type { Sent } from '../evidence/receipt.tsx';
import { Recorder } from './recorder.tsx';
import styles from './reports.module.css';

interface Line {
  number: number;
  from: 'You' | 'Dispatcher';
  text: string;
}

const LINES_KEPT = 60;
const GREETING: Line = {
  number: 0,
  from: 'Dispatcher',
  text: 'Tell me what is happening and where, or give me a command, such as "pause" or "skip five minutes".',
};

export function Conversation({ form, onSent }: { form: ReportForm; onSent(sent: Sent): void }): ReactNode {
  const { state } = useIncident();
  const [lines, setLines] = useState([GREETING]);
  const [last, setLast] = useState<ConversationReply | null>(null);
  const [typed, setTyped] = useState('');
  const turn = useWrite<ConversationBody, ConversationReply>(incidentPath(state.id, '/conversation'), {
    prefix: 'call',
  });
  const voice = useReadAloud();
  const log = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (lines.length > 1) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [lines]);

  const say = (text: string, { aloud = false } = {}): void => {
    if (text.trim() === '' || turn.isPending) return;
    const afterSeq = state.seq;
    turn.mutate(
      { text, draft: last?.draft },
      {
        onSuccess(reply) {
          setLast(reply);
          setTyped((now) => (now === text ? '' : now));
          setLines((earlier) => {
            const number = (earlier.at(-1)?.number ?? 0) + 1;
            const exchange: Line[] = [
              { number, from: 'You', text },
              { number: number + 1, from: 'Dispatcher', text: reply.say },
            ];
            return [...earlier, ...exchange].slice(-LINES_KEPT);
          });
          if (aloud) voice.read([reply.say]);
          if (reply.done?.kind === 'report' || reply.done?.kind === 'task') onSent({ id: reply.done.id, afterSeq });
        },
        // What was spoken is kept, to send again or to shorten.
        onError: () => aloud && setTyped(text),
      },
    );
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        say(typed);
      }}
    >
      <Stack gap={3}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div ref={log} role="log" aria-label="Conversation" tabIndex={0} className={styles.log}>
          {lines.map(({ number, from, text }) => (
            <p key={number} className={from === 'You' ? styles.own : undefined}>
              <Unseen>{from}: </Unseen>
              {text}
            </p>
          ))}
        </div>
        {last && last.choices.length > 0 && (
          <div className={styles.choices}>
            {last.choices.map((choice) => (
              <Button
                key={choice}
                disabled={turn.isPending}
                onClick={() => {
                  say(choice);
                  input.current?.focus();
                }}
              >
                {choice}
              </Button>
            ))}
          </div>
        )}
        {turn.error && <Callout tone="bad">{turn.error.message}</Callout>}
        <div className={styles.entry}>
          <Field label="Say to the dispatcher">
            {(control) => (
              <Input
                {...control}
                ref={input}
                maxLength={form.textLength}
                value={typed}
                onChange={({ target }) => setTyped(target.value)}
              />
            )}
          </Field>
          <Button type="submit" variant="primary" icon={Send} busy={turn.isPending}>
            Send
          </Button>
        </div>
        {form.speech && (
          <Recorder label="Talk" speech={form.speech} onHeard={({ text }) => say(text, { aloud: true })} />
        )}
      </Stack>
    </form>
  );
}
