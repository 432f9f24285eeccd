import { z } from 'zod';
import type { ToolCallPart, ToolResultPart } from '../../models/request.ts';
import { nestsDeeperThan } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { describeIssues, isProposal, MESSAGE_KINDS } from '../../protocol/message.ts';
import type { Receipt, Toolbox } from '../toolbox.ts';
import { cut, quote } from './quote.ts';
import { weigh } from './weigh.ts';

const TOOL_CALLS_PER_STEP = 16;
const RESULT_LENGTH = 16_000;
const LAST = 'LAST';

// A plan is left to the domain's schema, and the bounds to the protocol's, which both have better words for a fault.
const messageSchema = z.object({
  kind: z.enum(MESSAGE_KINDS),
  plan: z.unknown().optional(),
  grounds: z.string().nullish(),
  cites: z.array(z.string()).nullish(),
  to: z.string().nullish(),
  text: z.string(),
});
const answerSchema = z.object({ messages: z.array(messageSchema).max(LIMITS.messagesPerTurn) });

/** The model's mistake, in words that it can act on. */
class Mistake extends Error {}

/** Carries out what a model asks for, and turns the labels by which it knows plans into the plans. */
export class ToolSession {
  readonly #tools: Toolbox;
  readonly #plans: Map<string, unknown>;
  readonly #onlyVotes: boolean;

  constructor(tools: Toolbox, plans: Record<string, unknown>, onlyVotes: boolean) {
    this.#tools = tools;
    this.#plans = new Map(Object.entries(plans));
    this.#onlyVotes = onlyVotes;
  }

  get plans(): Record<string, unknown> {
    return Object.fromEntries(this.#plans);
  }

  useTools(uses: ToolCallPart[]): ToolResultPart[] {
    return uses.map(({ id, name, input }, index) => {
      const result = { type: 'tool-result', id } as const;
      try {
        if (index >= TOOL_CALLS_PER_STEP) throw new Mistake(`Call ${TOOL_CALLS_PER_STEP} tools at most at a time.`);
        return { ...result, text: cut(quote(this.#use(name, input)), RESULT_LENGTH) };
      } catch (error) {
        return { ...result, text: quote(wordsOf(error)), isError: true };
      }
    });
  }

  /** Submits the messages of an answer, and gives its problems. With any problem, nothing of it may be sent. */
  deliver(text: string): string[] {
    let messages: z.infer<typeof messageSchema>[];
    try {
      messages = answerSchema.parse(jsonOf(text)).messages;
    } catch (error) {
      return [wordsOf(error)];
    }
    return messages.flatMap((message, index) => {
      const where = `messages[${index}] (${message.kind})`;
      try {
        const receipt = this.#submit(message);
        // What is said twice still stands, so it is not worth another call.
        return receipt.sent || receipt.reason === 'repeated' ? [] : `${where} is ${receipt.reason}: ${receipt.detail}`;
      } catch (error) {
        return `${where}: ${wordsOf(error)}`;
      }
    });
  }

  #use(name: string, input: unknown): unknown {
    switch (name) {
      case 'get_local_observations':
        return this.#tools.getLocalObservations();
      case 'find_routes': {
        const { from, to } = z.object({ from: z.string(), to: z.string() }).parse(input);
        return this.#tools.findRoutes(from, to);
      }
      case 'validate_plan':
        return this.#validate(this.#planOf(z.object({ plan: z.string() }).parse(input).plan));
      case 'evaluate_plan': {
        const asked = z.object({ plan: z.string(), citing: z.array(z.string()).nullish() }).parse(input);
        const plan = this.#planOf(asked.plan);
        return { ...this.#tools.evaluatePlan(plan, asked.citing ?? undefined), plan };
      }
      case 'submit_message':
        return this.#submit(messageSchema.parse(input));
      default:
        throw new Mistake(`There is no tool "${name}".`);
    }
  }

  #validate(plan: unknown): object {
    const violations = this.#tools.validatePlan(plan);
    if (violations.length > 0) return { violations };
    const label = `N${[...this.#plans.keys()].filter((known) => known.startsWith('N')).length + 1}`;
    this.#plans.set(label, plan);
    return { label, ...weigh(this.#tools, plan, this.#tools.evaluatePlan(plan)) };
  }

  #submit({ kind, plan: named, grounds, cites, to, text }: z.infer<typeof messageSchema>): Receipt {
    if (this.#onlyVotes && isProposal({ kind })) throw new Mistake('this turn only votes');
    const needsPlan = !['SHARE_EVIDENCE', 'REQUEST_EVIDENCE', 'ESCALATE'].includes(kind);
    const plan = needsPlan ? this.#planOf(named) : undefined;
    if (isProposal({ kind })) this.#plans.set(LAST, plan);
    return this.#tools.submitMessage({
      kind,
      text,
      ...(needsPlan && { plan }),
      ...(cites?.length && { cites }),
      ...(kind === 'CHALLENGE' && grounds && { grounds }),
      ...(kind === 'REQUEST_EVIDENCE' && to && { to }),
    });
  }

  /** From a label, JSON text or the plan itself. */
  #planOf(named: unknown): unknown {
    if (typeof named === 'object' && named !== null) return named;
    const label = String(named).trim();
    const plan = label.startsWith('{') ? jsonOf(label) : this.#plans.get(label.toUpperCase());
    if (plan !== undefined) return plan;
    throw new Mistake(`"${label}" names no plan; the labels are ${[...this.#plans.keys()].join(', ') || 'none'}`);
  }
}

function jsonOf(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Mistake(`That is not JSON: ${error instanceof Error ? error.message : error}`);
  }
  if (nestsDeeperThan(LIMITS.nestingDepth, value)) throw new Mistake('That is nested too deeply.');
  return value;
}

/** Anything but the model's own mistake is a fault, and is thrown on. */
function wordsOf(error: unknown): string {
  if (error instanceof z.ZodError) return describeIssues(error);
  if (error instanceof Mistake) return error.message;
  throw error;
}
