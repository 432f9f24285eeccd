import { CancellationScope } from '@temporalio/workflow';
import { ADVISORY_LIMITS } from '../protocol/limits.ts';
import type { IncidentInput, Notice } from '../protocol/reducers/incident/state.ts';
import { activities } from './activities.ts';

/** Has an incident's advisories drafted, beside whatever else the incident does. */
export class Advisories {
  #scope: CancellationScope | undefined;

  /** Never rejects: an incident must not fail for its advisories. */
  async draft(
    incidentId: string,
    { stateVersion, audiences }: Extract<Notice, { type: 'draft' }>,
  ): Promise<IncidentInput> {
    let tokens = 0;
    const draftFor = async (audience: string): Promise<void> => {
      for (let step = 1; step <= ADVISORY_LIMITS.drafts; step += 1) {
        const drafted = await activities.draftAdvisory({ incidentId, stateVersion, audience, step });
        tokens += drafted.tokens;
        if (!drafted.again) return;
      }
    };
    this.#scope = new CancellationScope();
    await this.#scope.run(() => Promise.allSettled(audiences.map(draftFor)));
    return { type: 'drafted', stateVersion, tokens };
  }

  stop(): void {
    this.#scope?.cancel();
  }
}
