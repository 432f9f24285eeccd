import { ground } from '../protocol/checks/ground.ts';
import { compose, signMessage } from '../protocol/compose.ts';
import type { Domain, Route } from '../protocol/domain.ts';
import type { Forecast, Violation } from '../protocol/forecast.ts';
import type { Job } from '../protocol/job.ts';
import { LIMITS } from '../protocol/limits.ts';
import { byLot } from '../protocol/lot.ts';
import { type Drop, describeIssues, type SignedMessage, speechSchema } from '../protocol/message.ts';
import type { Signer } from '../protocol/signature.ts';
import { type AgentView, ownView, proposedPlan, viewAfter, viewCiting } from '../protocol/view.ts';

export type ToolName = 'get_local_observations' | 'find_routes' | 'validate_plan' | 'evaluate_plan' | 'submit_message';

/** Wraps every tool call, so that it can be traced. */
type ToolWatcher = <Result>(name: ToolName, call: () => Result) => Result;

export type Receipt = { sent: true; planHash?: string | undefined } | ({ sent: false } & Drop);

export type ToolJob<Input, Output> = Job<Toolbox, Input, Output>;

/** Runs a job on a toolbox of its own, in which nothing has been submitted yet. */
export type UseTools = <Input, Output>(job: ToolJob<Input, Output>, input: Input) => Promise<Output>;

/** For a run inside one process, where nothing else waits for the event loop. */
export function toolsAtHand(domain: Domain, view: AgentView, signer: Signer): UseTools {
  return async (job, input) => job.run(new Toolbox(domain, view, signer), input);
}

/** The five tools of every kind of agent, for one step. They can reach nothing but the agent's own view. */
export class Toolbox {
  readonly domain: Domain;
  /** The messages submitted so far, signed. */
  readonly submitted: SignedMessage[] = [];
  readonly #signer: Signer;
  readonly #watch: ToolWatcher;
  readonly #own: unknown;
  #view: AgentView;

  constructor(domain: Domain, view: AgentView, signer: Signer, watch: ToolWatcher = (_name, call) => call()) {
    this.domain = domain;
    this.#view = view;
    this.#own = ownView(domain, view);
    this.#signer = signer;
    this.#watch = watch;
  }

  /** The agent's view with its submitted messages counted. */
  get view(): AgentView {
    return this.#view;
  }

  getLocalObservations(): AgentView['observations'] {
    return this.#watch('get_local_observations', () =>
      this.#view.observations.filter(({ owner }) => owner === this.#view.self.id),
    );
  }

  findRoutes(from: string, to: string): Route[] {
    return this.#watch('find_routes', () => this.domain.findRoutes?.(this.#own, from, to) ?? []);
  }

  validatePlan(plan: unknown): Violation[] {
    return this.#watch('validate_plan', () => this.#forecast(this.#own, plan).violations);
  }

  /** On the agent's own view or, with `citing`, on the shared view plus those observations: what others would see. */
  evaluatePlan(plan: unknown, citing?: readonly string[]): Forecast {
    return this.#watch('evaluate_plan', () =>
      this.#forecast(citing ? viewCiting(this.domain, this.#view, citing) : this.#own, plan),
    );
  }

  /** Signs and queues a message, unless the round would drop it, in which case it says why. */
  submitMessage(speech: unknown): Receipt {
    return this.#watch('submit_message', (): Receipt => {
      const parsed = speechSchema.safeParse(speech);
      if (!parsed.success) return { sent: false, reason: 'malformed', detail: describeIssues(parsed.error) };
      if (this.submitted.length >= LIMITS.messagesPerTurn) {
        return {
          sent: false,
          reason: 'malformed',
          detail: `a turn may send ${LIMITS.messagesPerTurn} messages at most`,
        };
      }
      const envelope = compose(this.domain, this.#view, parsed.data, this.submitted.length);
      const { drop } = ground(this.domain, this.#view, envelope);
      if (drop) return { sent: false, ...drop };
      this.submitted.push(signMessage(envelope, this.#signer));
      this.#view = viewAfter(this.#view, envelope);
      return { sent: true, planHash: envelope.planHash };
    });
  }

  /** Takes up the messages that earlier steps of this turn submitted. */
  resume(messages: SignedMessage[]): void {
    this.submitted.push(...messages);
    for (const { envelope } of messages) this.#view = viewAfter(this.#view, envelope);
  }

  /** The plan must fit the domain's schema. */
  describePlan(plan: unknown): string {
    return this.domain.describePlan(this.#own, this.domain.normalise(this.#own, this.domain.planSchema.parse(plan)));
  }

  /** The domain's search on the agent's own view and objective. */
  shortlist(concession: number): unknown[] {
    const findRoutes = (from: string, to: string): Route[] => this.findRoutes(from, to);
    const { self, exchange, tally, messages } = this.#view;
    const proposed = tally.map(({ planHash }) => proposedPlan(messages, planHash));
    const tabled = byLot(proposed.map((plan) => ({ plan, forecast: this.#forecast(this.#own, plan) }))).map(
      ({ plan }) => plan,
    );
    return this.domain.search(this.#own, { agent: self.id, concession, exchange, tabled, findRoutes });
  }

  #forecast(view: unknown, plan: unknown): Forecast {
    const parsed = this.domain.planSchema.safeParse(plan);
    if (parsed.success) return this.domain.forecast(view, this.domain.normalise(view, parsed.data));
    return { violations: [{ code: 'malformed', message: describeIssues(parsed.error) }], metrics: {}, targets: [] };
  }
}
