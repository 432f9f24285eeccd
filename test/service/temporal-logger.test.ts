import { expect, test, vi } from 'vitest';
import { log } from '../../otel/log.ts';
import { temporalLogger } from '../../temporal/logger.ts';

test("passes on Temporal's warnings, but not that a step outlived its round", () => {
  const warn = vi.spyOn(log, 'warn').mockImplementation(() => {});
  const logger = temporalLogger();
  logger.warn('Activity not found on completion. This may happen if the activity has already been cancelled.');
  logger.warn('Network error while completing activity');
  expect(warn.mock.calls.map(([, message]) => message)).toEqual(['Network error while completing activity']);
});
