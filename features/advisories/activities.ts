import { STEP_HEARTBEAT_MS, withHeartbeat } from '../../activities/heartbeat.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import { modelSetupsFor } from '../../service/agents/models.ts';
import type { Archive } from '../../service/process/archive.ts';
import { openJudging } from '../evaluation/grader.ts';
import { type AdvisoryActivities, draftAdvisory } from './draft.ts';
import { modelDrafter } from './model-drafter.ts';

export async function advisoryActivities(archive: Archive, telemetry: Telemetry): Promise<AdvisoryActivities> {
  const { scorer } = await openJudging(archive, telemetry);
  const { claude, openai } = await modelSetupsFor(archive.settings);
  const dependencies = {
    ...archive,
    scorer,
    drafters: { claude: modelDrafter(claude), openai: modelDrafter(openai) },
  };
  return { draftAdvisory: (request) => withHeartbeat(STEP_HEARTBEAT_MS, () => draftAdvisory(dependencies, request)) };
}
