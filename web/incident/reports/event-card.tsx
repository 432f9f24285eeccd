import { CircleCheck, CircleHelp, Eye, type LucideIcon, RadioTower, TriangleAlert, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FeedEvent } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { capital } from '../../ui/format.ts';
import { Spacer } from '../../ui/layout.tsx';
import { Muted, Toned } from '../../ui/text.tsx';
import type { Tone } from '../../ui/tone.ts';
import styles from './reports.module.css';

const STATES: Record<FeedEvent['state'], { tone: Tone; icon: LucideIcon }> = {
  unverified: { tone: 'warn', icon: CircleHelp },
  corroborated: { tone: 'good', icon: CircleCheck },
  contradicted: { tone: 'bad', icon: TriangleAlert },
};

const SOURCES = { sensor: RadioTower, person: UserRound, check: Eye };

const minute = (seconds: number): number => Math.floor(seconds / 60);

export function EventCard({ event }: { event: FeedEvent }): ReactNode {
  const [first, last] = [minute(event.firstSeconds), minute(event.lastSeconds)];
  return (
    <article className={styles.event} aria-label={event.title}>
      <header>
        <h3>{event.title}</h3>
        <Badge {...STATES[event.state]}>{capital(event.state)}</Badge>
        <Spacer />
        <Muted>{first === last ? `minute ${first}` : `minutes ${first} to ${last}`}</Muted>
      </header>
      <ul>
        {event.sources.map(({ name, kind, present, text, hurt, reports, chattering }) => {
          const Icon = SOURCES[kind];
          return (
            <li key={`${kind} ${name}`}>
              <Icon aria-label={kind} />
              <strong>{capital(name)}</strong>
              <Toned tone={present ? 'neutral' : 'bad'}>{present ? 'affirms' : 'denies'}</Toned>
              <span className={styles.words}>
                {kind === 'person' ? <q>{text}</q> : text}
                {hurt && <Badge tone="bad">Somebody hurt</Badge>}
                {reports > 1 && <Badge>{reports} reports</Badge>}
                {chattering && <Badge tone="warn">Chattering</Badge>}
              </span>
            </li>
          );
        })}
      </ul>
    </article>
  );
}
