import { describeRule } from '../../protocol/agreement.ts';
import { gateFaults } from '../../protocol/forecast.ts';
import { isProposal, type MessageKind } from '../../protocol/message.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { domainVersionOf } from '../../protocol/record/ledger.ts';
import { SimulatorFault } from '../../simulator/faults.ts';
import type { Archive } from '../process/archive.ts';
import type { Board, BoardPage, BoardQuery, Cell, EvidenceLink, Proposal } from '../shapes/board.ts';
import { RecordCache } from './cache.ts';
import { proposalsJob, type Weighed } from './jobs.ts';
import { type RoundMark, roundsUpTo } from './rounds.ts';
import { requireSeq } from './seq.ts';

const STANCES: Partial<Record<MessageKind, Cell['stance']>> = {
  PROPOSE: 'proposed',
  COUNTERPROPOSE: 'proposed',
  CHALLENGE: 'challenged',
  ACCEPT: 'accepted',
  WITHDRAW: 'withdrawn',
};

/** A round's entries, and its part of the grid. */
export interface RoundReading {
  entries: Entry[];
  board: Board;
}

const readings = new RecordCache<RoundReading>(200);

export async function listBoards(archive: Archive, id: string, query: BoardQuery): Promise<BoardPage> {
  const { seq } = await requireSeq(archive, id, query.seq);
  const earlier = (await roundsUpTo(archive, id, seq)).filter(({ round }) => round < (query.before ?? Infinity));
  const boards = (await readRounds(archive, id, earlier.slice(-query.limit), seq)).map(({ board }) => board);
  return { boards, next: earlier.length > query.limit ? (boards[0]?.round ?? null) : null };
}

export async function readRounds(
  archive: Archive,
  id: string,
  marks: RoundMark[],
  seq: number,
): Promise<RoundReading[]> {
  const rounds: RoundReading[] = [];
  for (const mark of marks) {
    const toSeq = mark.end?.seq ?? seq;
    rounds.push(await readings.get(archive, [id, toSeq], () => readRound(archive, id, mark, toSeq)));
  }
  return rounds;
}

async function readRound(
  { store, simulators }: Archive,
  id: string,
  mark: RoundMark,
  toSeq: number,
): Promise<RoundReading> {
  const { round, stateVersion, startSeq, end } = mark;
  const entries = await store.records.read(id, { afterSeq: startSeq - 1, toSeq });
  // A commit or a bump changes the world, so the plans are forecast as it stood while the agents talked.
  const lastDiscussion = entries.findLast(({ type }) => type === 'message' || type === 'exchange.ended');
  const at = { seq: lastDiscussion?.seq ?? startSeq };
  const ledger = await store.ledgers.at(id, at);
  const { terms, discussion } = ledger;
  const { version } = (await simulators.setting(id, at)).domain;
  // A round is never shown with the figures of another version of the simulator than the one that its agents had.
  const weighed =
    domainVersionOf(ledger, ledger.opening) !== (simulators.editionOf(ledger)?.version ?? version)
      ? []
      : await simulators.run(proposalsJob, id, undefined, { at, lane: 'reading' }).catch((error: unknown) => {
          if (error instanceof SimulatorFault) return [];
          throw error;
        });
  const board = {
    round,
    stateVersion,
    outcome: end?.outcome ?? null,
    exchanges: discussion.exchanges,
    startSeq,
    endSeq: end?.seq ?? null,
    reason: end?.reason ?? null,
    rule: terms ? describeRule(terms.rule) : '',
    voters: terms?.voters.map((voter) => voter.id) ?? [],
    protected: terms?.protected ?? false,
    voidedBy: evidenceIn(entries, 'state.bumped')[0] ?? null,
    proposals: proposalsIn(entries, weighed),
  };
  return { entries, board };
}

export function evidenceIn(entries: Entry[], type: 'state.bumped' | 'evidence.queued'): EvidenceLink[] {
  return entries.flatMap((entry) =>
    entry.type === type ? [{ id: entry.data.evidence.id, seq: entry.seq, summary: entry.data.summary }] : [],
  );
}

/** Without `weighed`, as when the simulator fails, each plan has the figures that it was proposed with. */
function proposalsIn(entries: Entry[], weighed: Weighed[]): Proposal[] {
  const proposals = entries.filter((entry) => entry.type === 'message').filter(({ data }) => isProposal(data.envelope));
  return proposals.flatMap(({ seq, data: { envelope, forecast, summary = '' } }, index) => {
    const { planHash, plan, from } = envelope;
    if (!planHash || !forecast || proposals.findIndex(({ data }) => data.envelope.planHash === planHash) < index)
      return [];
    return {
      ...(weighed.find((one) => one.planHash === planHash) ?? {
        planHash,
        plan,
        summary,
        forecast,
        missed: gateFaults(forecast),
      }),
      proposedBy: from,
      proposers: proposals.flatMap(({ data: { envelope: same } }) =>
        same.planHash === planHash ? { agent: same.from, exchange: same.exchange } : [],
      ),
      seq,
      committed: entries.some((entry) => entry.type === 'plan.committed' && entry.data.planHash === planHash),
      cells: cellsFor(planHash, entries),
    };
  });
}

function cellsFor(planHash: string, entries: Entry[]): Cell[] {
  const cells = new Map<string, Cell>();
  for (const entry of entries) {
    const accepted = [...cells.values()].filter(({ stance }) => stance === 'accepted');
    if (entry.type === 'message' && entry.data.envelope.planHash === planHash) {
      const { from: agent, kind, exchange, text } = entry.data.envelope;
      const stance = STANCES[kind];
      // As in the tally, nothing else that an agent says takes its acceptance back.
      const stands = kind !== 'WITHDRAW' && accepted.some((cell) => cell.agent === agent);
      if (stance && !stands) cells.set(agent, { agent, stance, seq: entry.seq, exchange, text });
    } else if (entry.type === 'turn.failed' && accepted.some(({ agent }) => agent === entry.data.agent)) {
      const { agent, exchange, detail } = entry.data;
      cells.set(agent, { agent, stance: 'lapsed', seq: entry.seq, exchange, text: detail });
    } else if (entry.type === 'state.bumped' || entry.type === 'acceptances.voided') {
      for (const cell of accepted) cell.stance = 'voided';
    }
  }
  return [...cells.values()];
}
