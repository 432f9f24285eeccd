import type { Agent, TokenBudget } from '../../agents/agent.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { toolsAtHand } from '../../agents/toolbox.ts';
import { overTheWire } from '../../domains/kit/wire.ts';
import { admitExchange, type SentTurn } from '../../protocol/checks/admit.ts';
import { requestFor } from '../../protocol/checks/arrival.ts';
import { requestIdsOf, runCheck } from '../../protocol/checks/run.ts';
import type { Domain } from '../../protocol/domain.ts';
import { forkSetupOf } from '../../protocol/fork/setup.ts';
import type { Memory } from '../../protocol/recall.ts';
import { seal } from '../../protocol/record/chain.ts';
import { moveOf } from '../../protocol/record/discussion.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { describeOpening, type OpeningRequest } from '../../protocol/record/opening.ts';
import type { Situation } from '../../protocol/record/situation.ts';
import { UnstoredRecord } from '../../protocol/record/unstored.ts';
import { reduceIncident } from '../../protocol/reducers/incident/reduce.ts';
import {
  type IncidentEffect,
  type IncidentInput,
  type ReducerState,
  startIncident,
} from '../../protocol/reducers/incident/state.ts';
import { type RoundInput, type RoundState, reduceRound, startRound } from '../../protocol/reducers/round.ts';
import { type Spend, startTurn, type TurnState, turnAfter } from '../../protocol/reducers/turn.ts';
import type { Request } from '../../protocol/request.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { deadlineOf, standingRequest } from '../../protocol/standing-instruction.ts';
import { factOfStep } from '../../protocol/step.ts';
import { viewFor } from '../../protocol/view.ts';

export interface InProcessOptions {
  domain: Domain;
  scenario: Scenario;
  seed?: number;
  /** The way each agent takes its turns. Rules by default. */
  agentFor?: (id: string) => Agent;
  /** What an agent that recalls has from other incidents. Nothing by default. */
  recalledBy?: (id: string) => Memory[];
  keepOpen?: boolean;
  /** Of its clock, whose ticks are not waited for. */
  speed?: number;
  forked?: OpeningRequest['forked'];
}

/** These keys are public, so a record made here shows what happened but proves nothing. */
export const IN_PROCESS_KEYS = deriveKeyring('in-process');

/** An incident on the same reducers and checks as the durable path, with no Temporal, no database and no waiting. */
export class InProcessIncident {
  readonly #record: UnstoredRecord;
  readonly #agentFor: (id: string) => Agent;
  readonly #recalledBy: (id: string) => Memory[];
  readonly #rounds = new Map<number, RoundState>();
  readonly #pending: (() => void | Promise<void>)[] = [];
  readonly #refusals = new Map<string, string | null>();
  #state: ReducerState;
  #skippedMs = 0;

  constructor({
    domain,
    scenario,
    seed = scenario.seed,
    agentFor = () => rulesAgent,
    recalledBy = () => [],
    keepOpen = false,
    speed,
    forked,
  }: InProcessOptions) {
    const incidentId = 'in-process';
    const opening = describeOpening(
      { incidentId, domain, scenario, seed, speed, forked, agentKind: 'rules', by: 'muster' },
      IN_PROCESS_KEYS,
    );
    this.#record = new UnstoredRecord(domain, opening, this.#now());
    this.#agentFor = agentFor;
    this.#recalledBy = recalledBy;
    this.#state = startIncident({
      incidentId,
      bounds: scenario.limits,
      keepOpen,
      paceMs: 0,
      speed,
      fork: forkSetupOf(opening),
      instructed: scenario.unanswered !== undefined,
    });
    this.#feed({ type: 'started' });
  }

  get entries(): readonly Entry[] {
    return this.#record.entries;
  }

  get situation(): Situation {
    return this.#record.situation;
  }

  /** Runs until the incident closes, or waits for a person or for evidence, or `until` holds. */
  async run(until: () => boolean = () => false): Promise<this> {
    while (this.#pending.length > 0 && !until()) await this.#pending.shift()?.();
    return this;
  }

  /** Hands in a request and runs on. For a decision, it gives the reason for refusing it, if there is one. */
  async request(id: string, request: Request): Promise<string | null> {
    this.hand(id, request);
    await this.run();
    return this.#refusals.get(id) ?? null;
  }

  /** The same without running on. */
  hand(id: string, request: Request): void {
    this.#record.requests.set(id, request);
    this.#feed(
      request.kind === 'decision' ? { type: 'decided', decision: request.decision } : { type: 'requested', id },
    );
  }

  /** Moves the record's clock on to the deadline of a standing instruction, and runs on. Says whether one took effect. */
  async leaveUnanswered(): Promise<boolean> {
    const { setting, escalations } = this.situation;
    for (const escalation of escalations) {
      const deadline = deadlineOf(setting.opening, escalation);
      if (!deadline) continue;
      this.#skippedMs += Math.max(0, Date.parse(deadline.at) - Date.parse(this.#now()));
      const request = standingRequest(escalation, deadline);
      return (await this.request(request.decision.id, request)) === null;
    }
    return false;
  }

  exportRecord(): string {
    const sealed = [...this.entries, seal(this.#record.tip, IN_PROCESS_KEYS.service, this.#now())];
    return sealed.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }

  #now(): string {
    return new Date(Date.now() + this.#skippedMs).toISOString();
  }

  #feed(input: IncidentInput): void {
    const { state, effects } = reduceIncident(this.#state, input);
    this.#state = state;
    for (const effect of effects) this.#pending.push(() => this.#carryOut(effect));
  }

  #carryOut(effect: IncidentEffect): void {
    switch (effect.type) {
      case 'write':
        this.#feed({ type: 'written', hash: this.#record.append(effect.batch, this.#now()).at(-1)?.hash ?? '' });
        break;
      case 'check': {
        const { finding, content } = runCheck(effect.check, this.#record.inputsFor(requestIdsOf(effect.check)));
        for (const [ref, value] of content) this.#record.content.set(ref, value);
        const request = finding.type === 'arrival' && requestFor(this.situation.setting.opening, finding);
        if (request) this.#record.requests.set(...request);
        this.#feed({ type: 'checked', finding });
        break;
      }
      case 'wait':
        this.#feed({ type: 'waited' });
        break;
      case 'start-timer':
        this.#feed({ type: 'ticked', timer: effect.timer });
        break;
      case 'start-round':
        this.#rounds.set(effect.setup.round, startRound(effect.setup));
        this.#feedRound(effect.setup.round, { type: 'started' });
        break;
      case 'order-round':
        this.#feedRound(effect.round, { type: 'ordered', order: effect.order });
        break;
      case 'answer':
        this.#refusals.set(effect.decisionId, effect.refusal);
    }
  }

  #feedRound(round: number, input: RoundInput): void {
    const before = this.#rounds.get(round);
    if (!before) return;
    const { state, effects } = reduceRound(before, input);
    this.#rounds.set(round, state);
    for (const effect of effects) {
      if (effect.type === 'exchange') this.#pending.push(() => this.#exchange(state, effect.allowed));
      else if (effect.type === 'cue') this.#feed({ type: 'round-cued', round, exchange: effect.exchange });
      else {
        this.#rounds.delete(round);
        this.#feed({ type: 'round-returned', round, result: effect.result });
      }
    }
  }

  async #exchange({ setup }: RoundState, allowed: Spend): Promise<void> {
    const { situation } = this;
    if (situation.head.openRound !== setup.round) return;
    let tokensLeft = allowed.tokens;
    const budget: TokenBudget = {
      hasRoom: async () => tokensLeft > 0,
      spend(tokens) {
        tokensLeft -= tokens;
      },
    };
    const turns = await Promise.all(
      setup.speakers.map(({ id }) =>
        takeTurn(situation, id, this.#agentFor(id), { allowed, budget, recalled: this.#recalledBy(id) }),
      ),
    );
    const entries = this.#record.append(
      admitExchange(situation, overTheWire(situation, turns), setup.epoch),
      this.#now(),
    );
    this.#feedRound(setup.round, {
      type: 'exchanged',
      turns,
      moves: entries.flatMap((entry) => moveOf(entry) ?? []),
    });
  }
}

async function takeTurn(
  situation: Situation,
  id: string,
  agent: Agent,
  { allowed, budget, recalled }: { allowed: Spend; budget: TokenBudget; recalled: Memory[] },
): Promise<TurnState & SentTurn> {
  const view = viewFor(situation, id, agent.recalls ? recalled : []);
  const settings = situation.setting.scenario.agents[id];
  const { domain } = situation.setting;
  const useTools = toolsAtHand(domain, view, IN_PROCESS_KEYS.agent(id));
  const transcript: unknown[] = [];
  let turn = { ...startTurn(id), messages: [] as unknown[] };
  while (!turn.done) {
    const step = await agent.step(view, transcript, {
      domain,
      useTools,
      budget,
      settings,
      signal: AbortSignal.timeout(allowed.activeMs),
    });
    if (step.outcome === 'continue') transcript.push(...step.transcript);
    const messages = step.outcome === 'messages' ? step.messages : [];
    turn = { ...turnAfter(turn, factOfStep(step, 0), allowed), messages };
  }
  return turn;
}
