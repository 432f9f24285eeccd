import clsx from 'clsx';
import { Grid3x3 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Board, Cell } from '../../../api/types.ts';
import { Button } from '../../ui/button.tsx';
import { capital, shortHash } from '../../ui/format.ts';
import { Panel, Scroll, Stack } from '../../ui/layout.tsx';
import { Empty, Loading } from '../../ui/states.tsx';
import { Muted } from '../../ui/text.tsx';
import { type Tone, toned } from '../../ui/tone.ts';
import { Avatar } from '../agent.tsx';
import { useIncident } from '../context.ts';
import { useBoard } from '../state.ts';
import { toEntry, ViewLink } from '../view.tsx';
import styles from './grid.module.css';
import { PlanChip } from './plan.tsx';
import { OutcomeBadge } from './round.tsx';

const ROUNDS_AT_ONCE = 3;

const STANCES: Record<Cell['stance'], [word: string, tone: Tone]> = {
  proposed: ['proposed', 'neutral'],
  accepted: ['accepts', 'good'],
  challenged: ['objects', 'bad'],
  withdrawn: ['withdrew', 'neutral'],
  lapsed: ['lapsed', 'warn'],
  voided: ['accepts', 'neutral'],
};

/** Agents by plans, a grid for each round, newest first. */
export function Acceptances(): ReactNode {
  const { roundCount } = useIncident().state;
  const [wanted, setWanted] = useState(ROUNDS_AT_ONCE);
  if (roundCount === 0) return <Empty icon={Grid3x3} title="No round has started yet" />;
  const rounds = Array.from({ length: Math.min(wanted, roundCount) }, (_, index) => roundCount - index);
  return (
    <Scroll>
      <Stack>
        {rounds.map((round) => (
          <RoundGrid key={round} round={round} />
        ))}
        {wanted < roundCount && <Button onClick={() => setWanted(wanted + ROUNDS_AT_ONCE)}>Earlier rounds</Button>}
      </Stack>
    </Scroll>
  );
}

function RoundGrid({ round }: { round: number }): ReactNode {
  const board = useBoard(round);
  if (!board) return <Loading />;
  const { stateVersion, rule, outcome, voidedBy, proposals } = board;
  return (
    <Panel
      flush
      title={`Round ${round}`}
      hint={`state version ${stateVersion}`}
      actions={<OutcomeBadge outcome={outcome} />}
    >
      {proposals.length > 0 && <Grid board={board} />}
      <p className={styles.foot}>
        {voidedBy ? (
          <>
            Voided by <ViewLink to={toEntry(voidedBy.seq)}>{voidedBy.summary}</ViewLink>
          </>
        ) : (
          `${proposals.length === 0 ? 'No plan proposed. ' : ''}${capital(rule)}.`
        )}
      </p>
    </Panel>
  );
}

function Grid({ board }: { board: Board }): ReactNode {
  const { nameOf } = useIncident();
  return (
    <div className={styles.frame}>
      <table className={styles.grid} aria-label={`Acceptances in round ${board.round}`}>
        <thead>
          <tr>
            <th scope="col">Plan</th>
            {board.voters.map((agent) => (
              <th key={agent} scope="col">
                <Avatar agent={agent} />
                <span className={styles.voter}>{nameOf(agent)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {board.proposals.map(({ planHash, summary, committed, cells }) => (
            <tr key={planHash} data-committed={committed}>
              <th scope="row" title={summary}>
                <PlanChip hash={planHash} round={board.round} />
              </th>
              {board.voters.map((agent) => (
                <td key={agent}>
                  <Stance cell={cells.find((cell) => cell.agent === agent)} board={board} planHash={planHash} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Stance({ cell, board, planHash }: { cell: Cell | undefined; board: Board; planHash: string }): ReactNode {
  if (!cell) return <Muted>·</Muted>;
  const [word, tone] = STANCES[cell.stance];
  const className = clsx(styles.stance, toned(tone));
  if (cell.stance !== 'voided') {
    return (
      <ViewLink to={toEntry(cell.seq)} className={className} title={cell.text}>
        {word}
      </ViewLink>
    );
  }
  const why = `Acceptance of ${shortHash(planHash)} voided: ${board.voidedBy?.summary ?? board.reason}`;
  return (
    <ViewLink to={toEntry(board.voidedBy?.seq ?? board.endSeq ?? cell.seq)} className={className} title={why}>
      <s>{word}</s>
    </ViewLink>
  );
}
