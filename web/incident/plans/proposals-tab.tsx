import { ClipboardList } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Board, Cell, Proposal } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { shortHash } from '../../ui/format.ts';
import { Row, Scroll, Spacer, Stack, Toolbar } from '../../ui/layout.tsx';
import { Callout, Empty, Loading } from '../../ui/states.tsx';
import { Muted } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import { useBoard } from '../state.ts';
import { toEntry, useView, ViewLink } from '../view.tsx';
import { type Candidate, Comparison } from './comparison.tsx';
import { cutNote, mostAccepted } from './most-accepted.ts';
import { OutcomeBadge, RoundSelect } from './round.tsx';
import { TargetKey } from './targets.tsx';

export function ProposalsTab(): ReactNode {
  const { roundCount } = useIncident().state;
  const [view, setView] = useView();
  const [hidden, setHidden] = useQueryState('without', parseAsArrayOf(parseAsString).withDefault([]));
  const board = useBoard(Math.min(view.round || roundCount, roundCount));
  if (roundCount === 0) return <Empty icon={ClipboardList} title="No round has started yet" />;

  const listed = mostAccepted(board?.proposals ?? []);
  const names = listed.map(({ planHash }) => shortHash(planHash));
  const shown = listed.filter(({ planHash }) => !hidden.includes(shortHash(planHash)));
  return (
    <>
      <Toolbar>
        <RoundSelect label="Round" blank="Latest round" value={view.round} onChange={(round) => setView({ round })} />
        {board && <OutcomeBadge outcome={board.outcome} />}
        {board && <Muted>Forecast from what all agents knew at state version {board.stateVersion}</Muted>}
        <Spacer />
        <TargetKey />
      </Toolbar>
      {names.length > 2 && (
        <Toolbar>
          <Muted>Compare{cutNote(listed, board?.proposals ?? [])}</Muted>
          {names.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={!hidden.includes(name)}
              onChange={(on) => setHidden(on ? hidden.filter((other) => other !== name) : [...hidden, name])}
            />
          ))}
        </Toolbar>
      )}
      {board?.voidedBy && (
        <Callout banner>
          New evidence voided this round’s acceptances, which are struck through:{' '}
          <ViewLink to={toEntry(board.voidedBy.seq)}>{board.voidedBy.summary}</ViewLink>
        </Callout>
      )}
      {!board && <Loading />}
      {board && shown.length === 0 && (
        <Empty
          icon={ClipboardList}
          title={names.length > 0 ? 'Tick the plans to compare' : `No plan has been proposed in round ${board.round}`}
        />
      )}
      {board && shown.length > 0 && (
        <Scroll flush>
          <Comparison
            voters={board.voters}
            label="Proposals"
            candidates={shown.map((proposal) => candidateOf(proposal, board))}
            chosen={shown.find(({ committed }) => committed)?.planHash}
          />
        </Scroll>
      )}
    </>
  );
}

const LOST: Partial<Record<Cell['stance'], string>> = {
  voided: 'voided',
  lapsed: 'lapsed when its turn failed',
  withdrawn: 'withdrawn',
};

function candidateOf(proposal: Proposal, board: Board): Candidate {
  const { planHash, summary, forecast, cells } = proposal;
  return {
    id: planHash,
    heading: <Heading proposal={proposal} board={board} />,
    summary,
    forecast,
    acceptedBy: cells.filter(({ stance }) => stance === 'accepted').map(({ agent }) => agent),
    lost: cells.flatMap(({ agent, stance }) => (LOST[stance] ? { agent, text: LOST[stance] } : [])),
    objections: cells.filter(({ stance }) => stance === 'challenged'),
  };
}

function Heading({ proposal, board }: { proposal: Proposal; board: Board }): ReactNode {
  const { state, nameOf } = useIncident();
  // A plan is pictured on the world that it was made for.
  const then =
    board.round === state.roundCount && board.stateVersion === state.stateVersion && !board.endSeq
      ? {}
      : { seq: lastWordOf(board) };
  return (
    <Stack gap={2}>
      <Row>
        <code>{shortHash(proposal.planHash)}</code>
        {proposal.committed && <Badge tone="good">Committed</Badge>}
        <Spacer />
        <ViewLink to={{ tab: 'world', plan: proposal.planHash, ...then }}>Show in the world</ViewLink>
      </Row>
      <Muted>
        Proposed by <ViewLink to={toEntry(proposal.seq)}>{nameOf(proposal.proposedBy)}</ViewLink>
      </Muted>
    </Stack>
  );
}

function lastWordOf({ proposals }: Board): number {
  return Math.max(...proposals.flatMap(({ seq, cells }) => [seq, ...cells.map((cell) => cell.seq)]));
}
