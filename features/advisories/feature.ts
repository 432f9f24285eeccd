import { packagePath } from '../../files/package-path.ts';
import type { Feature } from '../../service/process/archive.ts';
import { advisoriesFollower } from './follower.ts';

export const advisories: Feature = {
  name: 'advisories',
  follower: advisoriesFollower,
  prompts: [
    { name: 'advisory', file: packagePath('features', 'advisories', 'prompt.md'), placeholders: ['notice', 'failed'] },
  ],
  hooksFor: ({ advisories: offer }) => (offer?.audiences.length ? { afterCommit: { audiences: offer.audiences } } : {}),
  activities: async (archive, telemetry) => (await import('./activities.ts')).advisoryActivities(archive, telemetry),
};
