import type { Call, MessageCheck } from '../agents/remote/calls.ts';
import type { TurnRequest } from '../agents/remote/wire.ts';
import type { Receipt } from '../agents/toolbox.ts';
import { canonical } from '../protocol/canonical.ts';
import { envelopeOf, signMessage } from '../protocol/compose.ts';
import type { Route } from '../protocol/domain.ts';
import type { Forecast, Violation } from '../protocol/forecast.ts';
import type { SignedMessage, Speech } from '../protocol/message.ts';
import type { Signer } from '../protocol/signature.ts';
import { type AgentView, viewAfter } from '../protocol/view.ts';

/** The tools of an agent that has no copy of the simulator. One whose result Muster has not sent yet ends the turn's run. */
export class AskingTools {
  view: AgentView;
  readonly submitted: SignedMessage[] = [];
  /** What Muster must answer before the turn is run again. */
  readonly unanswered: Call[] = [];
  readonly #spoken: Speech[] = [];
  readonly #results: Map<string, unknown>;
  readonly #signer: Signer;

  constructor({ view, results = [] }: TurnRequest, signer: Signer) {
    this.view = view;
    this.#results = new Map(results.map(({ call, result }) => [canonical(call), result]));
    this.#signer = signer;
  }

  getLocalObservations(): AgentView['observations'] {
    return this.view.observations.filter(({ owner }) => owner === this.view.self.id);
  }

  findRoutes(from: string, to: string): Route[] {
    return this.#resultOf({ tool: 'find_routes', from, to });
  }

  validatePlan(plan: unknown): Violation[] {
    return this.evaluatePlan(plan).violations;
  }

  evaluatePlan(plan: unknown, citing?: readonly string[]): Forecast {
    return this.#resultOf({ tool: 'evaluate_plan', plan: plan ?? null, ...(citing && { citing: [...citing] }) });
  }

  shortlist(): unknown[] {
    return this.#resultOf({ tool: 'search' });
  }

  submitMessage(message: Speech): Receipt {
    const check = this.#resultOf<MessageCheck>({ tool: 'check_message', message, after: [...this.#spoken] });
    if (!check.sent) return check;
    const plan = message.plan === undefined ? undefined : check.plan;
    const envelope = envelopeOf(this.view, message, this.submitted.length, plan);
    this.#spoken.push(message);
    this.submitted.push(signMessage(envelope, this.#signer));
    this.view = viewAfter(this.view, envelope);
    return { sent: true, planHash: envelope.planHash };
  }

  #resultOf<Result>(call: Call): Result {
    const key = canonical(call);
    if (this.#results.has(key)) return structuredClone(this.#results.get(key)) as Result;
    this.unanswered.push(JSON.parse(key));
    throw new Error('Muster must answer this first. The turn is then run again.');
  }
}
