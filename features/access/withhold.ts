import { ERROR_TYPE, GEN_AI, MUSTER } from '../../otel/names.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { isOpenOutcome, openReason, WITHHELD_DETAIL, withoutSecrets } from '../../protocol/secrets.ts';
import { type Archive, requireIncident } from '../../service/process/archive.ts';
import type { Board, EvidenceLink } from '../../service/shapes/board.ts';
import type { Match } from '../../service/shapes/list.ts';
import type { Span } from '../../service/shapes/spans.ts';
import type { Stance, StateAtEntry } from '../../service/shapes/state.ts';
import type { Summary } from '../../service/shapes/summary.ts';
import type { Session } from './shapes.ts';

// What a role that may read no secret is given of each answer.

const OPEN_ATTRIBUTES = new Set<string>([...Object.values(GEN_AI), ...Object.values(MUSTER), ERROR_TYPE]);

export type EntryFilter = (entry: Entry) => Entry;

export function readsSecrets({ permissions }: Session): boolean {
  return permissions.includes('read-secrets');
}

export async function entriesShownTo(archive: Archive, id: string, session: Session): Promise<EntryFilter> {
  return readsSecrets(session) ? (entry) => entry : entryFilterFor(archive, id);
}

async function entryFilterFor(archive: Archive, id: string): Promise<EntryFilter> {
  await requireIncident(archive, id);
  const { domain } = await archive.simulators.setting(id);
  return (entry) => withoutSecrets(domain, entry);
}

export function openEscalation<Escalation extends { cause: string; reason: string }>(
  escalation: Escalation,
): Escalation {
  return { ...escalation, reason: openReason(escalation) };
}

export async function openSummary<Shown extends Pick<Summary, 'id' | 'escalations' | 'outcome'>>(
  archive: Archive,
  shown: Shown,
): Promise<Shown> {
  const { domain } = await archive.simulators.setting(shown.id);
  return {
    ...shown,
    escalations: shown.escalations.map(openEscalation),
    outcome: isOpenOutcome(domain) ? shown.outcome : shown.outcome && {},
  };
}

/** The picture is of the world as it really is, so there is none. `GET …/map` draws what all agents know. */
export async function openState(archive: Archive, state: StateAtEntry): Promise<StateAtEntry> {
  const { id, agents, blockers, escalations, headline } = state;
  const [first] = escalations;
  return {
    ...(await openSummary(archive, state)),
    description: null,
    picture: null,
    headline: first ? headline.replace(first.reason, () => openReason(first)) : headline,
    agents: agents.map((agent) => ({
      ...agent,
      observations: agent.observations.filter(({ disclosed }) => disclosed),
      stance: openStance(agent.stance),
    })),
    blockers: blockers.map(openStance),
    rounds: await Promise.all(state.rounds.map((board) => openBoard(archive, id, board))),
    queuedEvidence: await Promise.all(state.queuedEvidence.map((link) => openLink(archive, id, link))),
  };
}

export async function openBoard(archive: Archive, id: string, board: Board): Promise<Board> {
  const end = board.endSeq === null ? undefined : await openEntry(archive, id, board.endSeq);
  return {
    ...board,
    reason: (end?.type === 'round.ended' && end.data.reason) || null,
    voidedBy: board.voidedBy && (await openLink(archive, id, board.voidedBy)),
    proposals: board.proposals.map((proposal) => ({
      ...proposal,
      cells: proposal.cells.map((cell) => (cell.stance === 'lapsed' ? { ...cell, text: WITHHELD_DETAIL } : cell)),
    })),
  };
}

/** Any attribute that Muster does not set itself may be a prompt, and so may an error's message. */
export function openSpan<Shown extends Span>(span: Shown): Shown {
  const attributes = Object.fromEntries(Object.entries(span.attributes).filter(([name]) => OPEN_ATTRIBUTES.has(name)));
  return { ...span, attributes, errorMessage: span.errorMessage && WITHHELD_DETAIL };
}

export function openMatch(match: Match): Match {
  return match.kind === 'evidence' ? { ...match, label: match.id } : match;
}

function openStance<Shown extends Stance>(stance: Shown): Shown {
  return stance.kind === 'failed' ? { ...stance, text: 'Its last turn failed.' } : stance;
}

async function openLink(archive: Archive, id: string, link: EvidenceLink): Promise<EvidenceLink> {
  const entry = await openEntry(archive, id, link.seq);
  return { ...link, summary: (entry && 'summary' in entry.data && entry.data.summary) || '' };
}

async function openEntry(archive: Archive, id: string, seq: number): Promise<Entry | undefined> {
  const [entry] = await archive.store.records.read(id, { afterSeq: seq - 1, toSeq: seq });
  return entry && (await entryFilterFor(archive, id))(entry);
}
