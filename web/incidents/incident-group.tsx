import clsx from 'clsx';
import { RotateCcw, Timer } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Call, IncidentRow, Need } from '../../api/types.ts';
import { incidentLink } from '../data/links.ts';
import { describeKinds } from '../shell/page.tsx';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/button.tsx';
import { ago, moment, number } from '../ui/format.ts';
import { Spacer } from '../ui/layout.tsx';
import { Muted } from '../ui/text.tsx';
import { toned } from '../ui/tone.ts';
import { TimeLeft } from './deadline.tsx';
import styles from './incident-group.module.css';
import { Flags, NEEDS } from './needs.tsx';

interface GroupProps {
  need: Need;
  label: string;
  total: number;
  rows: IncidentRow[];
  calls: Call[];
  action: ReactNode;
  onSendBack: ((row: IncidentRow) => void) | null;
}

export function IncidentGroup({ need, label, total, rows, calls, action, onSendBack }: GroupProps): ReactNode {
  const { tone, icon: Icon } = NEEDS[need];
  return (
    <section className={clsx(styles.group, toned(tone))} aria-label={label}>
      <header>
        <Icon />
        <h2>{label}</h2>
        <Muted>{number(total)}</Muted>
        <Spacer />
        {action}
      </header>
      <ul>
        {rows.map((row) => (
          <li key={row.id} className={styles.row}>
            <Incident row={row} call={calls.find(({ incidentId }) => incidentId === row.id)} />
            {need === 'waiting' && onSendBack && (
              <IconButton
                label={`Send ${row.id} back to renegotiate`}
                icon={RotateCcw}
                onClick={() => onSendBack(row)}
              />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Incident({ row, call }: { row: IncidentRow; call: Call | undefined }): ReactNode {
  return (
    <Link href={incidentLink(row.id, { tab: row.need === 'waiting' ? 'decision' : null })} prefetch={false} data-row>
      <span className={styles.name}>
        <span>
          <strong>{row.name}</strong>
          <Flags {...row} />
          {call?.unanswered && (
            <Badge tone="warn" icon={Timer}>
              <TimeLeft until={call.unanswered.at} />
            </Badge>
          )}
        </span>
        {(row.waiting ?? call) && <small>{row.waiting ?? call?.reason}</small>}
      </span>
      <code className={styles.wide}>{row.id}</code>
      <span>{describeKinds(row.agentKinds)}</span>
      <span>{row.round > 0 ? `Round ${row.round}` : 'No round'}</span>
      <span>Version {row.stateVersion}</span>
      <time dateTime={row.updatedAt} title={moment(row.updatedAt)}>
        {ago(row.updatedAt)}
      </time>
    </Link>
  );
}
