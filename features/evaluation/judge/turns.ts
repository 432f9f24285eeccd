import { sameJson } from '../../../protocol/canonical.ts';
import { defineJob } from '../../../protocol/job.ts';
import { type Drop, type Envelope, isProposal } from '../../../protocol/message.ts';
import type { Memory } from '../../../protocol/recall.ts';
import type { Entry } from '../../../protocol/record/entry.ts';
import type { Situation } from '../../../protocol/record/situation.ts';
import { ownView, viewFor } from '../../../protocol/view.ts';
import type { Subject } from '../score.ts';

const REFUTATIONS: Drop['reason'][] = ['ungrounded', 'infeasible', 'below-floor'];

/** What one agent sent in one exchange, dropped messages included. */
export interface SpokenTurn {
  agent: string;
  exchange: number;
  /** `overtaken` was dropped on what another agent disclosed in the same exchange, which this one could not know. */
  messages: { envelope: Envelope; drop?: Drop; overtaken?: boolean }[];
}

/** The turns in a round's entries in which anything was said. */
export function spokenTurns(entries: readonly Entry[]): SpokenTurn[] {
  const turns = new Map<string, SpokenTurn>();
  const add = (agent: string, exchange: number, message: SpokenTurn['messages'][number]): void => {
    const turn = turns.get(`${exchange}/${agent}`) ?? { agent, exchange, messages: [] };
    turn.messages.push(message);
    turns.set(`${exchange}/${agent}`, turn);
  };
  let disclosers: string[] = [];
  for (const { type, data } of entries) {
    if (type === 'exchange.ended') disclosers = [];
    if (type === 'message' && data.disclosed.length > 0) disclosers.push(data.envelope.from);
    if (type === 'message') add(data.envelope.from, data.envelope.exchange, { envelope: data.envelope });
    if (type !== 'message.dropped' || !data.envelope || data.reason === 'forged') continue;
    const { agent, exchange, envelope, reason, detail } = data;
    const overtaken = reason !== 'ungrounded' && disclosers.some((other) => other !== agent);
    add(agent, reason === 'late' ? envelope.exchange : exchange, { envelope, drop: { reason, detail }, overtaken });
  }
  return [...turns.values()];
}

/** The part of a turn's subject that needs no simulator, and the plans that it proposed. */
type Said = Omit<Subject, 'context' | 'unverified'> & { plans: unknown[] };

export function saidIn({ messages }: Pick<SpokenTurn, 'messages'>, agentKind: string): Said {
  const line = ({ kind, text }: Envelope): string => `[${kind}] ${text}`.trim();
  const refuted = messages.flatMap(({ envelope, drop, overtaken }) =>
    drop && !overtaken && REFUTATIONS.includes(drop.reason) ? [{ quote: line(envelope), reason: drop.detail }] : [],
  );
  return {
    kind: 'message',
    output: messages.map(({ envelope }) => line(envelope)).join('\n'),
    claims: { upheld: messages.filter(({ drop }) => !drop).length, refuted, freeProse: agentKind !== 'rules' },
    plans: messages.flatMap(({ envelope, drop }) => (isProposal(envelope) && !drop ? [envelope.plan] : [])),
  };
}

/**
 * `situation` is as the turn began. The context is the agent's view, with what its tools would have told it of each
 * plan. Rule checks do not read it, so `withContext` lets them do without those forecasts.
 */
function subjectOfTurn(
  situation: Situation,
  {
    agent,
    recalled,
    said: { plans, ...said },
    withContext,
  }: { agent: string; recalled: Memory[]; said: Said; withContext: boolean },
): Subject {
  const { domain } = situation.setting;
  const view = viewFor(situation, agent, recalled);
  const own = ownView(domain, view);
  const doubted = view.observations.filter((known) => known.unverified).map(({ text }) => text);
  const unverified = [...doubted, ...(domain.unverified?.(own) ?? [])];
  if (!withContext) return { ...said, unverified, context: '' };

  const forecasts = [...view.messages.filter(isProposal).map(({ plan }) => plan), ...plans]
    .filter((plan, index, all) => all.findIndex((other) => sameJson(other, plan)) === index)
    .flatMap((plan) => domain.planSchema.safeParse(plan).data ?? [])
    .map((plan) => ({ plan: domain.describePlan(own, plan), ...domain.forecast(own, plan) }));
  // A model agent read the same lines, and a view's own JSON can be more than a local model's context holds.
  const world = domain.describeView?.(view.world).split('\n') ?? view.world;
  return { ...said, unverified, context: JSON.stringify({ view: { ...view, world }, forecasts }) };
}

export const subjectJob = defineJob(import.meta.url, subjectOfTurn);
