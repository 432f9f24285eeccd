import { LIMITS } from '../protocol/limits.ts';

/** Rates and streams are counted by each server for itself. */
export const HTTP_LIMITS = {
  bodyBytes: 64 * 1024,
  /** Room for the largest scenario file and the largest that it can name, once they are quoted as JSON text. */
  uploadBytes: 8 * LIMITS.scenarioBytes,
  /** A scenario's own limit, and the request around it. */
  nestingDepth: LIMITS.nestingDepth + 1,
  requestMs: 30_000,
  drainMs: 15_000,

  readsPerMinute: 12_000,
  writesPerMinute: 3_000,
  verificationsPerMinute: 30,
  transcriptsPerMinute: 30,
  conversationTurnsPerMinute: 600,
  scoreboardsPerMinute: 600,
  memorySearchesPerMinute: 300,
  browserErrorsPerMinute: 20,
  /** From one address. Once it is reached, no token is tried from there until the minute is over. */
  wrongTokensPerMinute: 300,

  streamsPerToken: 50,
  streams: 500,
} as const;
