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
  const [early, setEarly] = useState<TaskUpdate['status'] | null>(null);
  const [afterSeq, setAfterSeq] = useState(state.seq);
  const update = useWrite<TaskUpdate, Receipt>(incidentPath(state.id, '/evidence'), {
    prefix: 'task',
    onSuccess({ id }) {
      onSent({ id, afterSeq });
      setNote(null);
      setEarly(null);
    },
    onError: ({ message }, { status }) =>
      status === 'blocked' || early || toast('bad', 'Could not update the task', message),
  });
  const send = (status: TaskUpdate['status']): void => {
    setAfterSeq(state.seq);
    update.mutate({ kind: 'task-status', task: task.id, status, note: note ?? undefined });
  };
  const moves = MOVES[task.status];
  const awaited = board.filter(({ id, status }) => task.after.includes(id) && status !== 'done');
  const numberOf = (other: Task): string => String(board.indexOf(other) + 1);
  const move = (status: TaskUpdate['status']): void => {
    update.reset();
    if (status === 'blocked') setNote('');
    else if (status !== 'pending' && awaited.length > 0) setEarly(status);
    else send(status);
  };
  return (
    <article className={styles.card} aria-label={`${task.title}, ${task.assignee}`}>
      <h3>
        {board.includes(task) && <span className={styles.number}>{board.indexOf(task) + 1}</span>}
        {task.title}
      </h3>
      <Row>
        {moves && <Badge tone={TONES[task.priority]}>{capital(task.priority)}</Badge>}
        <span>{capital(task.assignee)}</span>
        {moves && awaited.length > 0 && <Muted>waits for task {list(awaited.map(numberOf))}</Muted>}
      </Row>
      {task.note && <p>{task.note}</p>}
      {operates && moves && (
        <Row gap={1}>
          {moves.map(([label, status]) => (
            <Button
              key={label}
              busy={update.isPending && update.variables.status === status}
              onClick={() => move(status)}
            >
              {label}
            </Button>
          ))}
        </Row>
      )}
      {early && (
        <FormDialog
          title={early === 'done' ? 'Is this done already?' : 'Has this started already?'}
          description={
            early === 'done'
              ? `“${task.title}” still waits for other work. Marking it done takes its whole effect at once, and cannot be undone.`
              : `“${task.title}” still waits for other work.`
          }
          action={early === 'done' ? 'Mark as done anyway' : 'Start it anyway'}
          request={update}
          onSubmit={() => send(early)}
          onClose={() => setEarly(null)}
        >
          <ul aria-label="It waits for">
            {awaited.map((other) => (
              <li key={other.id}>
                Task {numberOf(other)}: {other.title}{' '}
                <Muted>
                  ({other.assignee}, {other.status === 'pending' ? 'not started' : other.status.replace('-', ' ')})
                </Muted>
              </li>
            ))}
          </ul>
        </FormDialog>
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
          <Field label="What blocks it" name="note">
            {(control) => (
              <TextArea
                {...control}
                required
                maxLength={500}
                value={note}
                onChange={({ target }) => setNote(target.value)}
              />
            )}
          </Field>
        </FormDialog>
      )}
    </article>
  );
}
