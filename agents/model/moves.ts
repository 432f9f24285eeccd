import { ground } from '../../protocol/checks/ground.ts';
import { compose } from '../../protocol/compose.ts';
import type { Forecast } from '../../protocol/forecast.ts';
import type { MessageKind, Speech } from '../../protocol/message.ts';
import type { AgentView } from '../../protocol/view.ts';
import type { Toolbox } from '../toolbox.ts';
import type { WeighedPlan } from './weigh.ts';

/** A plan that a prompt shows, by the label that a model names it with. */
export interface Offer {
  label: string;
  plan: unknown;
  forecast: Forecast;
  row: Partial<WeighedPlan> & { cites?: string[]; challenge?: { grounds: string; cites: string[] } | undefined };
}

/** One message that the round would admit if it opened this turn. */
export interface Move {
  kind: MessageKind;
  /** A label. */
  plan?: string;
  grounds?: string;
  /** What it must disclose to hold. */
  cites?: string[];
}

export function votes({ voters, self }: AgentView): boolean {
  return voters.some(({ id }) => id === self.id);
}

/** The protocol's own check decides what is legal, so the two cannot drift apart. */
export function isLegal({ domain, view }: Toolbox, speech: Omit<Speech, 'text'>): boolean {
  return !ground(domain, view, compose(domain, view, { ...speech, text: '' }, 0)).drop;
}

export function legalMoves(tools: Toolbox, table: Offer[], shortlist: Offer[]): Move[] {
  const { view } = tools;
  const legal = (move: Move, { plan }: Offer): Move[] => (isLegal(tools, { ...move, plan }) ? [move] : []);
  const mayAccept = ({ row }: Offer): boolean => votes(view) && !row.faults;
  const kind = view.tally.length > 0 ? 'COUNTERPROPOSE' : 'PROPOSE';
  const proposals = shortlist.flatMap((offer) =>
    legal({ kind, plan: offer.label, cites: offer.row.cites ?? [] }, offer),
  );
  const acceptable = shortlist.filter(mayAccept).map(({ label }) => label);
  const shares = view.observations.map(({ id }): Move => ({ kind: 'SHARE_EVIDENCE', cites: [id] }));
  return [
    ...table.filter(mayAccept).flatMap((offer) => legal({ kind: 'ACCEPT', plan: offer.label }, offer)),
    // Accepting a plan of the shortlist proposes it first, so no move depends on another.
    ...proposals
      .filter(({ plan = '' }) => acceptable.includes(plan))
      .map((move): Move => ({ ...move, kind: 'ACCEPT' })),
    ...proposals,
    ...table.flatMap((offer) => challengesTo(offer, view).flatMap((move) => legal(move, offer))),
    ...table.flatMap((offer) => legal({ kind: 'WITHDRAW', plan: offer.label }, offer)),
    ...shares.filter((move) => isLegal(tools, move)),
    { kind: 'REQUEST_EVIDENCE' },
    ...(isLegal(tools, { kind: 'ESCALATE' }) ? [{ kind: 'ESCALATE' } as const] : []),
  ];
}

/** On the plan's faults, and on the agent's own targets. */
function challengesTo({ label, forecast, row: { faults = {}, challenge } }: Offer, { self }: AgentView): Move[] {
  const own = forecast.targets.filter(({ agent }) => agent === self.id).map(({ id }) => id);
  const codes = new Set([...(challenge ? [challenge.grounds] : []), ...Object.keys(faults), ...own]);
  return [...codes].map((grounds) => ({
    kind: 'CHALLENGE',
    plan: label,
    grounds,
    cites: grounds === challenge?.grounds ? challenge.cites : [],
  }));
}

/** As a prompt lists it and a model chooses it, such as "CHALLENGE T2 exposure". */
export function nameOf({ kind, plan, grounds, cites }: Move): string {
  return [kind, plan, grounds, kind === 'SHARE_EVIDENCE' && cites?.[0]].filter(Boolean).join(' ');
}
