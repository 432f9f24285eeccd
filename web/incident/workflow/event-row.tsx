import { Braces, Cog, Dot, GitBranch, type LucideIcon, PenLine, Radio, Timer, Workflow, Zap } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { HistoryAttempt, HistoryEvent, Pending, RawEvent } from '../../../api/types.ts';
import { traceLink, turnLink } from '../../data/links.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { IconButton } from '../../ui/button.tsx';
import { clock, moment } from '../../ui/format.ts';
import { Loaded } from '../../ui/states.tsx';
import { Muted, TextLink, Toned, Verbatim } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import { useView, ViewLink } from '../view.tsx';
import styles from './event-row.module.css';

const ICONS: Record<HistoryEvent['category'], LucideIcon> = {
  workflow: Workflow,
  activity: Zap,
  signal: Radio,
  update: PenLine,
  timer: Timer,
  round: GitBranch,
  task: Cog,
  other: Dot,
};

export const EventRow = memo(function EventRow({ event }: { event: HistoryEvent }): ReactNode {
  const [raw, setRaw] = useState(false);
  const Icon = ICONS[event.category];
  const troubled = event.attempts.some(({ errorClass }) => errorClass !== null);
  return (
    <li className={styles.row} data-failed={event.failure !== null}>
      <span className={styles.number}>{event.eventId}</span>
      <Icon />
      <div className={styles.words}>
        {event.text} <Leads {...event} />
        {event.failure && (
          <p>
            <Toned tone="bad">{event.failure}</Toned>
          </p>
        )}
        {(troubled || event.attempts.length > 1) && <Attempts attempts={event.attempts} />}
      </div>
      <span className={styles.type}>{event.type}</span>
      <time dateTime={event.at} title={moment(event.at)}>
        {clock(event.at)}
      </time>
      <IconButton
        label={`Raw event ${event.eventId}`}
        icon={Braces}
        aria-expanded={raw}
        data-row
        onClick={() => setRaw(!raw)}
      />
      {raw && <Raw event={event} />}
    </li>
  );
});

export function PendingRow({ pending }: { pending: Pending }): ReactNode {
  const { category, text, since, nextAttemptAt, attempts } = pending;
  const Icon = ICONS[category];
  return (
    <li className={styles.row}>
      <span />
      <Icon />
      <div className={styles.words}>
        {text} {since && <Muted>Since {clock(since)}. </Muted>}
        {nextAttemptAt && <Toned tone="warn">Next attempt at {clock(nextAttemptAt)}. </Toned>}
        <Leads {...pending} />
        <Attempts attempts={attempts} />
      </div>
    </li>
  );
}

function Leads({ round, turn }: Pick<HistoryEvent, 'round' | 'turn'>): ReactNode {
  const { state } = useIncident();
  const [view] = useView();
  if (turn) return <TextLink href={turnLink(state.id, turn)}>Trace</TextLink>;
  return round !== null && round !== view.round && <ViewLink to={{ round }}>Open round {round}</ViewLink>;
}

function Attempts({ attempts }: { attempts: HistoryAttempt[] }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <ol className={styles.attempts}>
      {attempts.map(({ attempt, at, errorClass, detail, traceId, spanId }) => (
        <li key={`${attempt} ${at}`}>
          Attempt {attempt}
          {at && ` at ${clock(at)}`}{' '}
          <Toned tone={errorClass ? 'bad' : 'good'}>{errorClass ? `failed (${errorClass})` : 'succeeded'}</Toned>{' '}
          {detail} {traceId && <TextLink href={traceLink(traceId, spanId)}>Span</TextLink>}
        </li>
      ))}
    </ol>
  );
}

function Raw({ event: { runId, eventId } }: { event: HistoryEvent }): ReactNode {
  const { state } = useIncident();
  const [{ round: asked }] = useView();
  const round = asked !== null && asked <= state.roundCount ? asked : null;
  const raw = useRead<RawEvent>(incidentPath(state.id, '/history/event'), { round, runId, eventId }, SETTLED);
  return (
    <div className={styles.raw}>
      <Loaded query={raw}>{(data) => <Verbatim>{JSON.stringify(data, null, 2)}</Verbatim>}</Loaded>
    </div>
  );
}
