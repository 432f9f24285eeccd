import { expect, it } from 'vitest';
import { openReaders } from '../../features/dispatcher/readers/open.ts';
import { readSettings } from '../../features/index.ts';
import { NO_JUDGE_MODEL } from '../harness/files.ts';

it.each([
  [{}, 0],
  [{ OPENAI_API_KEY: 'for-another-program' }, 0],
  [{ OPENAI_API_KEY: 'k', MUSTER_MODEL: 'chosen' }, 1],
  [{ OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' }, 1],
])("gives a caller's words only to a model that was chosen: %j", (env, chatModels) => {
  expect(openReaders(readSettings({ ...NO_JUDGE_MODEL, ...env })).forConversation()).toHaveLength(chatModels);
});
