import type { Feature } from '../../service/process/archive.ts';
import { webhookFollower } from './events.ts';

/** No worker runs its follower. A server does, as it sends, so that nothing is owed that has since been decided. */
export const webhook: Feature = {
  name: 'webhook',
  rebuild: ({ store }) => store.cursors.rebuild(webhookFollower),
};
