import { CancellationScope } from '@temporalio/workflow';
import type { IncidentInput, IncidentSetup } from '../protocol/reducers/incident/state.ts';

/** What a feature does inside an incident's workflow. `given` is what it put into that incident's setup. */
export interface WorkflowHooks<Given = never> {
  /** Calls `spend` for the tokens that it uses. It is cancelled when evidence overtakes the plan. */
  afterCommit?(
    commit: { incidentId: string; stateVersion: number; spend(tokens: number): void },
    given: Given,
  ): Promise<unknown>;
}

/** Runs the features' hooks. An incident never fails for them. */
export class FollowUps {
  readonly #hooks: Record<string, WorkflowHooks>;
  readonly #setup: IncidentSetup;
  #scope: CancellationScope | undefined;

  constructor(hooks: Record<string, WorkflowHooks>, setup: IncidentSetup) {
    this.#hooks = hooks;
    this.#setup = setup;
  }

  async afterCommit(stateVersion: number): Promise<IncidentInput> {
    const { incidentId, afterCommit = {} } = this.#setup;
    let tokens = 0;
    const spend = (more: number): void => {
      tokens += more;
    };
    const run = async ([name, given]: [string, unknown]): Promise<unknown> =>
      this.#hooks[name]?.afterCommit?.({ incidentId, stateVersion, spend }, given as never);
    this.#scope = new CancellationScope();
    await this.#scope.run(() => Promise.allSettled(Object.entries(afterCommit).map(run)));
    return { type: 'followed-up', stateVersion, tokens };
  }

  stop(): void {
    this.#scope?.cancel();
  }
}
