import { STEP_HEARTBEAT_MS, withHeartbeat } from '../../activities/heartbeat.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import { claudeSetupFor } from '../../service/agents/claude.ts';
import type { Archive } from '../../service/process/archive.ts';
import { openJudging } from '../evaluation/grader.ts';
import { type AdvisoryActivities, draftAdvisory } from './draft.ts';
import { claudeDrafter } from './model-drafter.ts';

export async function advisoryActivities(archive: Archive, telemetry: Telemetry): Promise<AdvisoryActivities> {
  const { scorer } = await openJudging(archive, telemetry);
  const dependencies = {
    ...archive,
    scorer,
    drafters: { claude: claudeDrafter(await claudeSetupFor(archive.settings)) },
  };
  return { draftAdvisory: (request) => withHeartbeat(STEP_HEARTBEAT_MS, () => draftAdvisory(dependencies, request)) };
}
