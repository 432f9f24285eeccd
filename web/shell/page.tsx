import { ChevronRight, FlaskConical } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAttention } from '../data/attention.ts';
import { Badge } from '../ui/badge.tsx';
import { capital, list } from '../ui/format.ts';
import styles from './page.module.css';

const KIND_NAMES: Record<string, string> = {
  rules: 'rule-based',
  claude: 'Claude',
  openai: 'OpenAI-compatible',
  person: 'human',
};

export const kindName = (kind: string): string => KIND_NAMES[kind] ?? kind;

export const describeKinds = (kinds: string[]): string => capital(list([...new Set(kinds)].map(kindName)));

interface PageProps {
  title: string;
  parent?: { href: string; label: string };
  /** Goes beside the title. */
  status?: ReactNode;
  /** The kinds of agent that produced what the page shows. Empty if it shows nothing of theirs. */
  agentKinds: string[];
  actions?: ReactNode;
  children: ReactNode;
}

/** Every page is one of these, and so every page says that it is a simulation. */
export function Page({ title, parent, status, agentKinds, actions, children }: PageProps): ReactNode {
  const waiting = useAttention().data?.waiting;
  const kinds = list([...new Set(agentKinds)].map(kindName));
  return (
    <>
      <title>{`${waiting ? `(${waiting}) ` : ''}${title} · Muster`}</title>
      <header className={styles.header}>
        <div className={styles.titles}>
          {parent && (
            <>
              <Link href={parent.href} className={styles.parent}>
                {parent.label}
              </Link>
              <ChevronRight />
            </>
          )}
          <h1 title={title}>{title}</h1>
          {status}
        </div>
        <div className={styles.actions}>
          <Badge icon={FlaskConical}>{kinds ? `Simulation · ${kinds} agents` : 'Simulation'}</Badge>
          {actions}
        </div>
      </header>
      {children}
    </>
  );
}
