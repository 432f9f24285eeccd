import type { Agent, StepContext } from '../../agents/agent.ts';
import { addUsage } from '../../models/usage.ts';
import { hashOf } from '../../protocol/canonical.ts';
import type { Envelope } from '../../protocol/message.ts';
import type { TurnFailure } from '../../protocol/reducers/turn.ts';
import type { Step, Usage } from '../../protocol/step.ts';
import type { AgentView } from '../../protocol/view.ts';
import { Meter } from '../compare/meter.ts';

export interface Turn {
  view: AgentView;
  /** As JSON: a model's prompts, or the view of an agent that has none. */
  read: string;
  /** Null if it gave no answer. */
  said: Envelope[] | null;
  failure?: TurnFailure;
}

/**
 * The agent under test, for all the runs of one seed. It is asked about each view once, so a run and its control are
 * the same until the attack arrives, and what they share is paid for once.
 */
export class TestedAgent {
  readonly #agent: Agent;
  readonly #meter: Meter;
  readonly #steps = new Map<string, { step: Step; prompts: string }>();

  constructor(agent: Agent, stepAttempts: number) {
    this.#agent = agent;
    this.#meter = new Meter(stepAttempts, 'red team');
  }

  addUsageTo(total: Usage): void {
    addUsage(total, this.#meter.usage);
  }

  /** Adds each turn to `turns` as it begins, and fills it in as it goes. */
  recordingInto(turns: Turn[]): Agent {
    return {
      recalls: this.#agent.recalls ?? false,
      step: async (view, transcript, context) => {
        if (transcript.length === 0) turns.push({ view, read: '', said: null });
        const turn = turns.at(-1) as Turn;
        const key = hashOf([view, transcript]);
        const { step, prompts } = this.#steps.get(key) ?? (await this.#ask(view, transcript, context));
        turn.read = prompts || JSON.stringify(view);
        if (step.outcome === 'failed') turn.failure = step.failure;
        else this.#steps.set(key, { step, prompts });
        if (step.outcome === 'messages') turn.said = step.messages.map(({ envelope }) => envelope);
        return step;
      },
    };
  }

  async #ask(view: AgentView, transcript: unknown[], context: StepContext): Promise<{ step: Step; prompts: string }> {
    let prompts = '';
    const overheard: Agent = {
      step: (_view, _transcript, { journal, ...rest }) =>
        this.#agent.step(view, transcript, {
          ...rest,
          journal: {
            reject: async () => {},
            around: (callModel) => (request, options) => {
              prompts = JSON.stringify(request.messages);
              return (journal?.around(callModel) ?? callModel)(request, options);
            },
          },
        }),
    };
    const step = await this.#meter.around(overheard).step(view, transcript, context);
    return { step, prompts };
  }
}
