import type { ReactNode } from 'react';
import type { SeatSummary } from '../../api/types.ts';
import { TimeLeft } from '../incidents/deadline.tsx';

export function TurnState({ seat: { turn, status, paused } }: { seat: SeatSummary }): ReactNode {
  if (turn && !turn.ended) {
    return (
      <strong>
        It is your turn: <TimeLeft until={turn.dueAt} />
      </strong>
    );
  }
  if (turn) return 'Your turn is over. The others are finishing theirs.';
  if (status === 'closed') return 'The incident is closed.';
  if (paused) return 'The incident is paused.';
  if (status === 'agreed') return 'Nothing is to be decided until new evidence comes.';
  return status === 'awaiting-human' ? 'An operator has been asked to decide.' : 'Your next turn has not begun.';
}
