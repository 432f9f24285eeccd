import type { Receipt } from '../agents/toolbox.ts';
import type { Domain, Route } from '../protocol/domain.ts';
import type { Forecast, Violation } from '../protocol/forecast.ts';
import type { Speech } from '../protocol/message.ts';
import type { AgentView } from '../protocol/view.ts';

/**
 * One turn. The tools run in the agent's own process, on its own copy of the simulator and its own view. Where it has no
 * copy, Muster answers each new question, and `takeTurn` is then run again from its start.
 */
export interface Turn {
  /** With the messages that this turn has submitted so far. */
  readonly view: AgentView;
  /** Aborts when Muster stops waiting: the round was voided, or the turn's time is up. */
  readonly signal: AbortSignal;
  /** The plans that were proposed before this turn, oldest first. */
  readonly plans: { planHash: string; plan: unknown }[];
  getLocalObservations(): AgentView['observations'];
  findRoutes(from: string, to: string): Route[];
  validatePlan(plan: unknown): Violation[];
  /** On the agent's own view or, with `citing`, on the shared view plus those observations. */
  evaluatePlan(plan: unknown, citing?: readonly string[]): Forecast;
  /** Signs and queues a message, unless the round would drop it, in which case it says why. */
  submitMessage(speech: Speech): Receipt;
  /** Feasible plans from the domain's search, best first for this agent. */
  search(): unknown[];
  /** Does slow, paid or random work once in a turn, however often `takeTurn` is run. */
  once<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
}

export interface AgentDefinition {
  name: string;
  description: string;
  /** A scenario can ask for any registered agent with a skill, by its `id`. */
  skills: { id: string; description: string }[];
  /** Your own domains. The built-in ones are always known. */
  domains?: readonly Domain[];
  takeTurn(turn: Turn): void | Promise<void>;
}

export interface ListenOptions {
  /** Holds the secret from which the agent's key comes. It is made, with mode 0600, if it does not exist. */
  keyFile: string;
  /** Any free one by default. */
  port?: number;
  /** 127.0.0.1 by default. Any other needs `serviceKeys`. */
  host?: string;
  /** The address at which Muster reaches the agent, if that is not its host and port. */
  url?: string;
  /** The installations whose turns it takes, as `muster keys` prints them. Without it, it takes anyone's. */
  serviceKeys?: readonly string[];
}

export interface ListeningAgent {
  url: string;
  publicKey: string;
  close(): Promise<void>;
}
