import type { ReactNode } from 'react';
import type { Health } from '../../api/types.ts';
import { spansLink } from '../data/links.ts';
import { ago, number } from '../ui/format.ts';
import { Callout } from '../ui/states.tsx';
import { TextLink } from '../ui/text.tsx';

const PURPOSES: Record<string, string> = {
  turn: "agents' turns",
  advisory: 'advisories',
  judge: 'the judge',
  dispatcher: 'the dispatcher',
  rerun: 'reruns',
};

/** What is wrong now, and what makes the figures below it incomplete. */
export function Problems({ health: { modelProblems, priceProblem, storesSpans } }: { health: Health }): ReactNode {
  return (
    <>
      {modelProblems.map(({ purpose, model, errorClass, calls, lastAt, cause, spans }) => (
        <Callout
          key={`${purpose} ${model} ${errorClass}`}
          tone="bad"
          action={storesSpans && <TextLink href={spansLink(spans)}>Spans</TextLink>}
        >
          <strong>{cause}</strong> {calls === 1 ? 'A call' : `${number(calls)} calls`} to {model} for{' '}
          {PURPOSES[purpose] ?? purpose} failed ({errorClass}), the latest {ago(lastAt)}, and none has worked since.
        </Callout>
      ))}
      {priceProblem && <Callout tone="warn">The price table cannot be used: {priceProblem}</Callout>}
      {!storesSpans && (
        <Callout tone="warn">
          OTEL_SDK_DISABLED is set, so this server stores no spans. Model calls, tokens and objectives are complete.
          Attempts, and the latency of rounds and turns, are not.
        </Callout>
      )}
    </>
  );
}
