import { z } from 'zod';
import type { ToolCallPart, ToolResultPart } from '../../models/request.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { isProposal } from '../../protocol/message.ts';
import type { Receipt, Toolbox } from '../toolbox.ts';
import type { TurnOpening } from './briefing.ts';
import { type Move, nameOf } from './moves.ts';
import { planSchemaOf } from './plan-form.ts';
import { cut, quote } from './quote.ts';
import { type Choice, jsonOf, type Message, Mistake, messageSchema, readAnswer, wordsOf } from './reading.ts';
import { weigh } from './weigh.ts';

const TOOL_CALLS_PER_STEP = 16;
const RESULT_LENGTH = 16_000;
const LAST = 'LAST';

/** Carries out what a model asks for, and turns the labels by which it knows plans into the plans. */
export class ToolSession {
  readonly #tools: Toolbox;
  readonly #plans: Map<string, unknown>;
  readonly #moves: Move[];
  readonly #onlyVotes: boolean;

  constructor(tools: Toolbox, { plans, moves, onlyVotes }: Omit<TurnOpening, 'content'>) {
    this.#moves = moves;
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
    let messages: Message[];
    try {
      const heard = this.#tools.view.messages.map((message) => message.text);
      const answer = readAnswer(text, heard);
      if ('moves' in answer) return this.#choose(answer);
      messages = answer.messages;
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

  /**
   * The reason goes with the first message. Each move was legal as the turn began, so one that is not sent has been
   * overtaken by an earlier move of the same answer, which is not worth another call.
   */
  #choose({ text, moves: names }: Choice): string[] {
    const chosen = names.map((name) => this.#moveNamed(name));
    const shared = chosen.flatMap(({ kind, cites = [] }) => (kind === 'SHARE_EVIDENCE' ? cites : []));
    const before = this.#tools.submitted.length;
    for (const move of chosen) {
      const words = this.#tools.submitted.length > before ? '' : cut(text, LIMITS.textLength - 1);
      this.#submit({ ...move, text: words, ...(move.kind === 'SHARE_EVIDENCE' && { cites: shared }) });
    }
    return [];
  }

  #moveNamed(name: string): Move {
    const loosely = (words: string): string => words.trim().replace(/\s+/g, ' ').toUpperCase();
    const move =
      this.#moves.find((one) => nameOf(one) === name) ??
      this.#moves.find((one) => loosely(nameOf(one)) === loosely(name));
    if (move) return move;
    throw new Mistake(`"${name}" is not one of the legal moves.`);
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
    if (violations.some(({ code }) => code === 'malformed')) {
      return { violations, schema: planSchemaOf(this.#tools.domain.planSchema) };
    }
    if (violations.length > 0) return { violations };
    const label = `N${[...this.#plans.keys()].filter((known) => known.startsWith('N')).length + 1}`;
    this.#plans.set(label, plan);
    return { label, ...weigh(this.#tools, plan, this.#tools.evaluatePlan(plan)) };
  }

  #listed({ kind, plan, grounds }: Message): Move | undefined {
    const label = typeof plan === 'string' ? plan.trim().toUpperCase() : undefined;
    return this.#moves.find(
      (move) =>
        move.plan !== undefined &&
        move.plan === label &&
        (isProposal(move) ? isProposal({ kind }) : move.kind === kind) &&
        (kind !== 'CHALLENGE' || move.grounds === grounds),
    );
  }

  #submit(message: Message): Receipt {
    const { kind, plan: named, grounds, to, text } = message;
    const listed = this.#listed(message);
    // A model that gives `cites` decides for itself what it discloses.
    const cites = message.cites ?? listed?.cites ?? [];
    const proposal = kind === 'ACCEPT' && listed && this.#listed({ ...message, kind: 'PROPOSE' });
    if (proposal) {
      const needed = [...new Set([...(proposal.cites ?? []), ...cites])];
      const receipt = this.#submit({ ...message, kind: proposal.kind, cites: needed });
      if (!receipt.sent && receipt.reason !== 'repeated') return receipt;
    }
    if (this.#onlyVotes && isProposal({ kind })) throw new Mistake('this turn only votes');
    const needsPlan = !['SHARE_EVIDENCE', 'REQUEST_EVIDENCE', 'ESCALATE'].includes(kind);
    const plan = needsPlan ? this.#planOf(named) : undefined;
    if (isProposal({ kind })) this.#plans.set(LAST, plan);
    return this.#tools.submitMessage({
      kind,
      // A model can write half of a surrogate pair, which has no canonical form to sign.
      text: proposal ? '' : text.replace(/\p{Surrogate}/gu, '\ufffd'),
      ...(needsPlan && { plan }),
      ...(cites.length > 0 && !proposal && { cites }),
      ...(kind === 'CHALLENGE' && grounds && { grounds }),
      ...(kind === 'REQUEST_EVIDENCE' && to && { to }),
    });
  }

  /** From a label, JSON text or the plan itself. */
  #planOf(named: unknown): unknown {
    if (typeof named === 'object' && named !== null) return named;
    const label = String(named).trim();
    const plan = /^[{[]/.test(label) ? jsonOf(label) : this.#plans.get(label.toUpperCase());
    if (plan !== undefined) return plan;
    throw new Mistake(`"${label}" names no plan; the labels are ${[...this.#plans.keys()].join(', ') || 'none'}`);
  }
}
