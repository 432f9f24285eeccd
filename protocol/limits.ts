/** Bounds that no scenario can raise. Those that a scenario can set are in `scenario.ts`. */
export const LIMITS = {
  scenarioBytes: 2 * 1024 * 1024,
  recordBytes: 256 * 1024 * 1024,
  nestingDepth: 32,
  idLength: 64,
  scriptItems: 5_000,
  evidenceBytes: 16 * 1024,
  paceMs: 600_000,
  /** In simulated seconds a real second. */
  slowestSpeed: 0.01,
  fastestSpeed: 1_000_000,
  advanceSeconds: 31 * 86_400,

  speakersPerRound: 16,
  exchangesPerRound: 40,
  /** Keeps the longest round well under Temporal's 51,200 events. */
  stepsPerRound: 1_500,
  stepsPerTurn: 6,
  stepBytes: 1024 * 1024,
  messagesPerTurn: 64,
  messageBytes: 32 * 1024,
  textLength: 2_000,
  citesPerMessage: 64,
  /** Reasons travel through workflow history, so they are cut to this. */
  reasonLength: 300,
  /** Unless the scenario gives another. */
  personTimeoutMs: 300_000,
  failedTurnsInARow: 2,
  /** A round that is lost this often in a row is being lost for a reason, which a person must find. */
  interruptionsInARow: 10,
  escalationCandidates: 8,

  requestsPerIntake: 200,
  /**
   * Evidence behind a longer backlog than this is not signalled, since the intakes ahead of it will find it in the store.
   * A workflow takes all its waiting signals in one task, and could not finish thousands of them in time.
   */
  signalledBacklog: 300,
  /** After outside evidence the next round waits this long for more, so that a burst costs one round. */
  settleMs: 200,
  settleWaits: 8,
  /** How often an incident with nothing else to do tells an ended round again to stop. */
  remindMs: 500,
  /** How many pieces of evidence a round names as its cause. */
  causesPerRound: 16,
} as const;
