import type { Feature } from '../../service/process/archive.ts';
import { eraseMemories } from './erase.ts';
import { memoriesOf } from './memories.ts';
import { recall } from './recall.ts';
import { memoryFollower } from './rows.ts';

export const memory: Feature = {
  name: 'memory',
  follower: memoryFollower,
  rebuild: (archive) => memoriesOf(archive).rebuild(),
  erase: eraseMemories,
  recall: (archive, setting, turn) => recall(memoriesOf(archive), setting, turn),
};
