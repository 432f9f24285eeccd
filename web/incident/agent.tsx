import type { ReactNode } from 'react';
import { seriesTone } from '../ui/tone.ts';
import styles from './agent.module.css';
import { useIncident } from './context.ts';

function initials(name: string): string {
  const [first = '', ...others] = name.split(/[\s._-]+/);
  const last = others.at(-1) ?? '';
  if (/^[A-Z]\d$/.test(last)) return last;
  return `${[...first][0] ?? ''}${last.match(/\d{1,2}$/)?.[0] ?? [...last][0] ?? ''}`.toUpperCase();
}

/** An agent has the same colour and initials everywhere on the page. */
export function Avatar({ agent }: { agent: string }): ReactNode {
  const { state, nameOf } = useIncident();
  const index = state.agents.findIndex(({ id }) => id === agent);
  return (
    <span
      className={styles.avatar}
      style={seriesTone(index)}
      title={nameOf(agent)}
      data-initials={initials(nameOf(agent))}
      aria-hidden
    />
  );
}

export function AgentName({ agent }: { agent: string }): ReactNode {
  return (
    <span className={styles.name}>
      <Avatar agent={agent} />
      <strong>{useIncident().nameOf(agent)}</strong>
    </span>
  );
}
