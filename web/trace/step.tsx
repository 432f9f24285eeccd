import type { ReactNode } from 'react';
import type { TurnAttempt, TurnStep } from '../../api/types.ts';
import { Badge } from '../ui/badge.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Data } from '../ui/facts.tsx';
import { clock, duration, tokens } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { Muted, Toned, Verbatim } from '../ui/text.tsx';

const OUTCOMES = {
  messages: ['good', 'Answered'],
  continue: ['accent', 'Went on'],
  failed: ['bad', 'Failed'],
  unfinished: ['neutral', 'Not finished'],
} as const;

export function Step({ step, kind }: { step: TurnStep; kind: string }): ReactNode {
  const { outcome, failure, activeMs, usage, attempts } = step;
  const [tone, verdict] = OUTCOMES[outcome ?? 'unfinished'];
  const asked = attempts.findLast(({ prompt }) => prompt.length > 0);
  const hint = [asked?.model, activeMs !== null && duration(activeMs), usage?.modelCalls && tokens(usage)];
  return (
    <Panel
      title={`Step ${step.step}`}
      hint={hint.filter(Boolean).join(' · ')}
      actions={<Badge tone={tone}>{verdict}</Badge>}
    >
      <Stack gap={2}>
        {failure && <Callout tone="bad">{failure}</Callout>}
        {attempts
          .filter(({ errorClass }) => errorClass)
          .map(({ attempt, at, errorClass, detail }) => (
            <p key={`${attempt} ${at}`}>
              <Toned tone="bad">
                Attempt {attempt} at {clock(at)} failed ({errorClass}).
              </Toned>{' '}
              {detail}
            </p>
          ))}
        {asked ? (
          <Conversation attempt={asked} />
        ) : (
          <Muted>
            {kind === 'rules'
              ? 'A rule-based agent asks no model, so it has no prompt or reply. The waterfall shows the tools that it ran.'
              : 'No prompt is stored for this step.'}
          </Muted>
        )}
      </Stack>
    </Panel>
  );
}

function Conversation({ attempt: { prompt, toolCalls, reply } }: { attempt: TurnAttempt }): ReactNode {
  return (
    <>
      {[...prompt.entries()].map(([place, { role, text }]) => (
        <Disclosure key={place} label={`Prompt: ${role}`} defaultOpen={place === prompt.length - 1}>
          <Verbatim>{text}</Verbatim>
        </Disclosure>
      ))}
      {[...toolCalls.entries()].map(([place, { name, input, output }]) => (
        <Disclosure key={place} label={`Tool call: ${name}`} defaultOpen>
          <Stack gap={2}>
            <Readable text={input} />
            <Muted>{output === null ? 'No result was sent back.' : 'It returned:'}</Muted>
            {output !== null && <Readable text={output} />}
          </Stack>
        </Disclosure>
      ))}
      {reply && (
        <>
          <Disclosure label="Reply" defaultOpen>
            <Readable text={reply} />
          </Disclosure>
          <Disclosure label="Reply, exactly as written">
            <Verbatim>{reply}</Verbatim>
          </Disclosure>
        </>
      )}
    </>
  );
}

/** A model may write JSON or anything else. */
function Readable({ text }: { text: string }): ReactNode {
  try {
    return <Data value={JSON.parse(text)} />;
  } catch {
    return <Verbatim>{text}</Verbatim>;
  }
}
