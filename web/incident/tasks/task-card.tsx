import { type ReactNode, useState } from 'react';
import type { Receipt, Task, TaskUpdate } from '../../../api/types.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Field, TextArea } from '../../ui/field.tsx';
import { capital, list } from '../../ui/format.ts';
import { Row } from '../../ui/layout.tsx';
import { Muted } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { useIncident } from '../context.ts';
import type { Sent } from '../evidence/receipt.tsx';
import styles from './tasks.module.css';

const TONES = { urgent: 'bad', high: 'warn', routine: 'neutral' } as const;

const MOVES: Partial<Record<Task['status'], [label: string, to: TaskUpdate['status']][]>> = {
  pending: [
    ['Start', 'in-progress'],
    ['Done', 'done'],
    ['Blocked', 'blocked'],
  ],
  'in-progress': [
    ['Done', 'done'],
    ['Blocked', 'blocked'],
  ],
  blocked: [
    ['Unblock', 'pending'],
    ['Done', 'done'],
  ],
};

interface CardProps {
  task: Task;
  /** A task's place here is its number. */
  board: Task[];
  onSent(sent: Sent): void;
}

export function TaskCard({ task, board, onSent }: CardProps): ReactNode {
  const { state, operates } = useIncident();
  const [note, setNote] = useState<string | null>(null);
  const [afterSeq, setAfterSeq] = useState(state.seq);
  const update = useWrite<TaskUpdate, Receipt>(incidentPath(state.id, '/evidence'), {
    prefix: 'task',
    onSuccess({ id }) {
      onSent({ id, afterSeq });
      setNote(null);
    },
    onError: ({ message }, { status }) => status === 'blocked' || toast('bad', 'Could not update the task', message),
  });
  const send = (status: TaskUpdate['status']): void => {
    setAfterSeq(state.seq);
    update.mutate({ kind: 'task-status', task: task.id, status, note: note ?? undefined });
  };
  const moves = MOVES[task.status];
  const awaited = board.flatMap(({ id, status }, index) =>
    task.after.includes(id) && status !== 'done' ? String(index + 1) : [],
  );
  return (
    <article className={styles.card} aria-label={`${task.title}, ${task.assignee}`}>
      <h3>
        {board.includes(task) && <span className={styles.number}>{board.indexOf(task) + 1}</span>}
        {task.title}
      </h3>
      <Row>
        {moves && <Badge tone={TONES[task.priority]}>{capital(task.priority)}</Badge>}
        <span>{capital(task.assignee)}</span>
        {moves && awaited.length > 0 && <Muted>after {list(awaited)}</Muted>}
      </Row>
      {task.note && <p>{task.note}</p>}
      {operates && moves && (
        <Row gap={1}>
          {moves.map(([label, status]) => (
            <Button
              key={label}
              busy={update.isPending && update.variables.status === status}
              onClick={() => (status === 'blocked' ? setNote('') : send(status))}
            >
              {label}
            </Button>
          ))}
        </Row>
      )}
      {note !== null && (
        <FormDialog
          title={`${task.title}: blocked`}
          description="A blocked task is evidence. The state version moves on, and the agents plan around it."
          action="Mark as blocked"
          request={update}
          onSubmit={() => send('blocked')}
          onClose={() => setNote(null)}
        >
          <Field label="What blocks it">
            {(control) => (
              <TextArea {...control} required value={note} onChange={({ target }) => setNote(target.value)} />
            )}
          </Field>
        </FormDialog>
      )}
    </article>
  );
}
