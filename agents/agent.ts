import type { CallModel } from '../models/call.ts';
import type { Domain } from '../protocol/domain.ts';
import type { AgentSettings } from '../protocol/scenario.ts';
import type { Step } from '../protocol/step.ts';
import type { AgentView } from '../protocol/view.ts';
import type { UseTools } from './toolbox.ts';

/** Where a step's model call is kept. */
export interface Journal {
  /** The same function, but it stores its call, and gives the stored reply if an earlier attempt got one. */
  around(callModel: CallModel): CallModel;
  /** Notes that the reply was invalid, and why. */
  reject(detail: string): Promise<void>;
}

export interface TokenBudget {
  hasRoom(): Promise<boolean>;
  /** For a budget that does not read the journal. */
  spend?(tokens: number): void;
}

export interface StepContext {
  domain: Pick<Domain, 'id' | 'version' | 'planSchema'>;
  /** The five tools, bound to this agent's view and key. Their time is the simulator's, and not the turn's. */
  useTools: UseTools;
  /** The round's budget of tokens, which all its turns share. */
  budget?: TokenBudget;
  /** Aborts when the round is voided, the turn's time is up or the worker stops. */
  signal: AbortSignal;
  /** What the scenario says of this agent. */
  settings?: AgentSettings | undefined;
  /** What the record's opening says of it. */
  seat?: { publicKey: string; remote?: string | undefined } | undefined;
  /** Absent where there is no store. */
  journal?: Journal;
}

/** A way of taking turns. One object serves every agent of its kind, so it keeps nothing between steps. */
export interface Agent {
  /** Whether its view holds what memory has of other incidents. Rules do without, so that they always act alike. */
  recalls?: boolean;
  /** Makes one model call at most. Throwing asks for another attempt; a `failed` outcome ends the turn. */
  step(view: AgentView, transcript: unknown[], context: StepContext): Promise<Step>;
}

/** An outside service needs longer to recover than Temporal's own backoff for a step gives it. */
const FIRST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 120_000;

/** An outside service failed in a way that may pass. Any other error that a step throws is an `agent-error`. */
export class TryAgain extends Error {
  /** From a small set, since metrics use it as a label. */
  readonly errorClass: string;
  readonly retryAfterMs: number | undefined;

  constructor(errorClass: string, message: string, retryAfterMs?: number) {
    super(message);
    this.errorClass = errorClass;
    this.retryAfterMs = retryAfterMs;
  }

  /** How long to wait once a step has failed this many times. */
  waitMs(failures: number): number {
    const backoffMs = FIRST_WAIT_MS * 2 ** (failures - 1) * (1 + Math.random() / 4);
    return Math.round(Math.min(this.retryAfterMs ?? backoffMs, LONGEST_WAIT_MS));
  }
}
