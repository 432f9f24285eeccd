import { setTimeout as sleep } from 'node:timers/promises';
import { type Agent, type Journal, type StepContext, TryAgain } from '../../agents/agent.ts';
import { wasRefused } from '../../models/failure.ts';
import { addUsage, usageOf } from '../../models/usage.ts';
import type { Step, Usage } from '../../protocol/step.ts';
import type { AgentView } from '../../protocol/view.ts';

/** Does for agents in this process what the durable path's activity does: it tries a step again, and counts its use. */
export class Meter {
  readonly usage: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  /** The ids of the observations that any agent had when it took a turn. */
  readonly held = new Set<string>();
  /** Why calls were refused, in order. */
  readonly refusals: string[] = [];
  readonly #attempts: number;
  readonly #work: string;
  readonly #journal: Journal = {
    around: (callModel) => async (request, options) => {
      const call = await callModel(request, options);
      addUsage(this.usage, usageOf(call));
      if (wasRefused(call.failure?.errorClass)) this.refusals.push(call.failure?.detail ?? '');
      return call;
    },
    reject: async () => {},
  };

  /** `work` names what stops if an agent can take no turn at all. */
  constructor(attempts: number, work = 'comparison') {
    this.#work = work;
    this.#attempts = attempts;
  }

  around(agent: Agent): Agent {
    return {
      step: async (view, transcript, context) => {
        for (const { id } of view.observations) this.held.add(id);
        const step = await this.#persist(agent, view, transcript, context).catch((error: unknown) => {
          if (!context.signal.aborted) throw error;
          return failed('timeout', 'The turn ran out of time.');
        });
        // A bad key would fail every run, and the figures would then be those of ordering nothing.
        if (step.outcome === 'failed' && step.failure.fatal) {
          throw new Error(
            `The ${this.#work} stopped, because ${view.self.id} cannot take a turn: ${step.failure.detail}`,
          );
        }
        return step;
      },
    };
  }

  async #persist(agent: Agent, view: AgentView, transcript: unknown[], context: StepContext): Promise<Step> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await agent.step(view, transcript, {
          ...context,
          journal: this.#journal,
        });
      } catch (error) {
        if (!(error instanceof TryAgain)) throw error;
        if (attempt >= this.#attempts) return failed(error.errorClass, error.message);
        await sleep(error.waitMs(attempt), undefined, { signal: context.signal });
      }
    }
  }
}

function failed(reason: string, detail: string): Step {
  return { outcome: 'failed', failure: { reason, detail } };
}
