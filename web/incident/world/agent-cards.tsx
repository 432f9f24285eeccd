import { Eye, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AgentCard, Stance } from '../../../api/types.ts';
import { describeKinds } from '../../shell/page.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { capital } from '../../ui/format.ts';
import { Spacer } from '../../ui/layout.tsx';
import { Muted, TextButton } from '../../ui/text.tsx';
import type { Tone } from '../../ui/tone.ts';
import { AgentName } from '../agent.tsx';
import { useIncident } from '../context.ts';
import { toEntry, ViewLink } from '../view.tsx';
import styles from './agent-cards.module.css';

const SHOWN = { cards: 12, observations: 4 };

const STANCES: Record<Stance['kind'], [label: string, tone: Tone]> = {
  accepts: ['Accepts', 'good'],
  objects: ['Objects', 'bad'],
  'prefers-another': ['Prefers another', 'warn'],
  escalated: ['Asks for a person', 'warn'],
  failed: ['Failed', 'bad'],
  undecided: ['Undecided', 'neutral'],
  advises: ['Advises', 'neutral'],
  absent: ['Not in this round', 'neutral'],
};

export function AgentCards(): ReactNode {
  const { agents } = useIncident().state;
  const [all, setAll] = useState(false);
  const presentFirst = agents.toSorted(
    (a, b) => Number(a.stance.kind === 'absent') - Number(b.stance.kind === 'absent'),
  );
  return (
    <section className={styles.cards} aria-label="Agents">
      {presentFirst.slice(0, all ? undefined : SHOWN.cards).map((agent) => (
        <Card key={agent.id} agent={agent} />
      ))}
      {!all && agents.length > SHOWN.cards && (
        <Button onClick={() => setAll(true)}>Show all {agents.length} agents</Button>
      )}
    </section>
  );
}

function Card({ agent }: { agent: AgentCard }): ReactNode {
  const { id, name, kind, objective, observations, stance } = agent;
  const [all, setAll] = useState(false);
  const [label, tone] = STANCES[stance.kind];
  return (
    <article className={styles.card} aria-label={name}>
      <header>
        <AgentName agent={id} />
        <Muted>{describeKinds([kind])}</Muted>
        <Spacer />
        <Badge tone={tone}>{label}</Badge>
      </header>
      <p className={styles.objective}>{objective}</p>
      <p>
        {capital(stance.text)} {stance.seq !== null && <ViewLink to={toEntry(stance.seq)}>Entry {stance.seq}</ViewLink>}
      </p>
      {observations.length > 0 && (
        <ul>
          {observations.slice(0, all ? undefined : SHOWN.observations).map(({ id, text, disclosed }) => (
            <li key={id} data-disclosed={disclosed}>
              {disclosed ? <Eye /> : <Lock />}
              <span>
                <strong>{disclosed ? 'Disclosed' : 'Private'}</strong> {text}
              </span>
            </li>
          ))}
        </ul>
      )}
      {!all && observations.length > SHOWN.observations && (
        <TextButton onClick={() => setAll(true)}>Show all {observations.length} observations</TextButton>
      )}
    </article>
  );
}
