import { meetsRule } from '../../protocol/agreement.ts';
import { acceptanceFaults } from '../../protocol/forecast.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import type { Ledger } from '../../protocol/record/ledger.ts';
import type { Board, Cell, Proposal } from '../shapes/board.ts';
import type { Stance, StateAtEntry } from '../shapes/state.ts';
import type { RoundReading } from './board.ts';

const ACCEPTS = 'accepted';

function acceptors({ cells }: Proposal): string[] {
  return cells.filter(({ stance }) => stance === ACCEPTS).map(({ agent }) => agent);
}

/** The committed plan, or else the latest of those with most acceptances. It is for people: no agent ever sees it. */
export function leadingPlan({ proposals }: Board): Proposal | undefined {
  const most = Math.max(...proposals.map((proposal) => acceptors(proposal).length));
  return proposals.find(({ committed }) => committed) ?? proposals.findLast((plan) => acceptors(plan).length === most);
}

/** `round` is the latest, unless it is of an earlier state version or was voided. */
export function stanceOf(agent: string, { terms }: Ledger, round: RoundReading | undefined): Stance {
  if (!round) return { kind: 'undecided', text: 'Has said nothing at this state version.', seq: null };
  if (terms?.advisers.includes(agent)) return { kind: 'advises', text: 'Takes turns, but has no vote.', seq: null };
  if (!round.board.voters.includes(agent)) return { kind: 'absent', text: 'Has no part in this round.', seq: null };
  const leading = leadingPlan(round.board);
  const cell = leading?.cells.find((known) => known.agent === agent);
  if (cell?.stance === ACCEPTS) return { kind: 'accepts', text: 'Accepts the leading plan.', seq: cell.seq };
  return setback(agent, round.entries) ?? objection(agent, leading, cell) ?? preference(agent, round.board);
}

export function blockersOf(ledger: Ledger, round: RoundReading | undefined): StateAtEntry['blockers'] {
  const { head, terms } = ledger;
  if (!round || !terms || head.settled || head.closed) return [];
  const leading = leadingPlan(round.board);
  if (leading && meetsRule(terms, acceptors(leading))) return [];
  return round.board.voters
    .map((agent) => ({ agent, ...stanceOf(agent, ledger, round) }))
    .filter(({ kind }) => kind !== 'accepts');
}

function setback(agent: string, entries: Entry[]): Stance | null {
  const said = entries.filter((entry) => entry.type === 'message').filter(({ data }) => data.envelope.from === agent);
  const call = said.find(({ data }) => data.envelope.kind === 'ESCALATE');
  if (call) return { kind: 'escalated', text: `Asked for a person: ${call.data.envelope.text}`, seq: call.seq };
  const failure = entries.filter((entry) => entry.type === 'turn.failed').findLast(({ data }) => data.agent === agent);
  if (!failure || failure.seq < (said.at(-1)?.seq ?? 0)) return null;
  return { kind: 'failed', text: `Its last turn failed: ${failure.data.detail}`, seq: failure.seq };
}

function objection(agent: string, leading: Proposal | undefined, cell: Cell | undefined): Stance | null {
  if (cell?.stance === 'challenged') return { kind: 'objects', text: `Challenges it: ${cell.text}`, seq: cell.seq };
  if (cell?.stance === 'withdrawn') return { kind: 'objects', text: `Withdrew: ${cell.text}`, seq: cell.seq };
  const [fault] = leading ? acceptanceFaults(leading.forecast, agent) : [];
  return fault ? { kind: 'objects', text: `May not accept it: ${fault.message}.`, seq: leading?.seq ?? null } : null;
}

function preference(agent: string, board: Board): Stance {
  const other = board.proposals.findLast((proposal) => acceptors(proposal).includes(agent));
  if (!other) return { kind: 'undecided', text: 'Has accepted no plan yet.', seq: null };
  const seq = other.cells.find((cell) => cell.agent === agent)?.seq ?? null;
  return { kind: 'prefers-another', text: `Accepts plan ${other.planHash.slice(0, 7)} instead.`, seq };
}
