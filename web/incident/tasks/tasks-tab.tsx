import { ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Task } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { count } from '../../ui/format.ts';
import { Scroll, Stack } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { EvidenceReceipt, type Sent } from '../evidence/receipt.tsx';
import { TaskCard } from './task-card.tsx';
import styles from './tasks.module.css';

const COLUMNS: [status: Task['status'], label: string][] = [
  ['pending', 'To do'],
  ['in-progress', 'In progress'],
  ['blocked', 'Blocked'],
  ['done', 'Done'],
];

export function TasksTab(): ReactNode {
  const tasks = useIncident().state.tasks ?? [];
  const [sent, setSent] = useState<Sent | null>(null);
  const [showsCancelled, setShowsCancelled] = useState(false);
  if (tasks.length === 0) {
    return (
      <Empty icon={ListChecks} title="No tasks yet">
        They appear when a plan is committed.
      </Empty>
    );
  }
  const current = tasks.filter(({ status }) => status !== 'cancelled');
  const cancelled = tasks.length - current.length;
  const columns = showsCancelled ? [...COLUMNS, ['cancelled', 'Cancelled']] : COLUMNS;
  return (
    <>
      {sent && <EvidenceReceipt key={sent.id} sent={sent} onDismiss={() => setSent(null)} />}
      <Scroll>
        <Stack gap={3}>
          <div className={styles.board}>
            {columns.map(([status, label]) => {
              const own = tasks.filter((task) => task.status === status);
              return (
                <section key={status} className={styles.column} aria-label={label}>
                  <h2>
                    {label}{' '}
                    <Badge tone={status === 'blocked' && own.length > 0 ? 'bad' : 'neutral'}>{own.length}</Badge>
                  </h2>
                  {own.map((task) => (
                    <TaskCard key={task.id} task={task} board={current} onSent={setSent} />
                  ))}
                </section>
              );
            })}
          </div>
          {cancelled > 0 && (
            <Checkbox
              label={`Show ${count(cancelled, 'task')} that a later plan cancelled`}
              checked={showsCancelled}
              onChange={setShowsCancelled}
            />
          )}
        </Stack>
      </Scroll>
    </>
  );
}
