import type { Task } from '../../domains/kit/tasks.ts';
import { defineJob } from '../../protocol/job.ts';
import { latestWorld, type Situation } from '../../protocol/record/situation.ts';
import { sharedView } from '../../protocol/view.ts';
import { feedOf } from '../../service/reports/feed.ts';
import type { FeedEvent } from '../../service/shapes/reports.ts';
import type { Concern } from './capability.ts';

export interface BriefedWorld {
  reports: FeedEvent[] | null;
  tasks: Task[] | null;
  concerns: Concern[];
}

/** The reports are those of the shared view, so that the brief gives each the state that the Reports tab does. */
export const briefedWorldJob = defineJob(
  import.meta.url,
  function showBriefedWorld(situation: Situation): BriefedWorld {
    const { setting } = situation;
    const world = latestWorld(situation);
    const shared = sharedView(situation, world);
    return {
      reports: feedOf(setting, world, shared),
      tasks: setting.domain.tasks?.(world) ?? null,
      concerns: setting.domain.concerns?.(world, shared) ?? [],
    };
  },
);
