import { CancellationScope } from '@temporalio/workflow';
import type { Batch } from '../protocol/record/entry.ts';
import type { IncidentInput, IncidentSetup } from '../protocol/reducers/incident/state.ts';

/** What a feature does inside an incident's workflow. `given` is what it put into that incident's setup. */
export interface WorkflowHooks<Given = never> {
  /** Should only start its work, since the incident's run cannot end before this resolves. */
  afterRound?(round: { incidentId: string; round: number }, given: Given): Promise<unknown>;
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
  #starting = 0;
  #scope: CancellationScope | undefined;

  constructor(hooks: Record<string, WorkflowHooks>, setup: IncidentSetup) {
    this.#hooks = hooks;
    this.#setup = setup;
  }

  /** Temporal drops a child that it has not started when the parent's run ends. */
  get allStarted(): boolean {
    return this.#starting === 0;
  }

  /** Call it once the batch is in the record. */
  afterWrite({ drafts }: Batch): void {
    const { incidentId, afterRound = {} } = this.#setup;
    for (const { type, round } of drafts) {
      if (type !== 'round.ended' || round === null) continue;
      const started = Object.entries(afterRound).map(async ([name, given]) =>
        this.#hooks[name]?.afterRound?.({ incidentId, round }, given as never),
      );
      this.#starting += 1;
      void Promise.allSettled(started).then(() => {
        this.#starting -= 1;
      });
    }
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
