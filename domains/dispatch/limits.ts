/** The fleet's rules. They are the same in every scenario, so that no world can be tuned to pass them. */
export const RULES = {
  voters: 7,
  /** Voters, and the units that bid or report without a vote. */
  speakers: 12,
  /** For each need, how many of the nearest units are asked to bid. */
  biddersPerNeed: 2,
  needsPerRound: 8,
  maxExchanges: 5,

  fullTrust: 100,
  penalty: 30,
  /** At this trust or below, a unit loses its vote and its calls. */
  removalTrust: 40,
  /** A suspect's turn to be audited comes this many times as often. */
  suspectAuditFactor: 3,
  witnessMetres: 500,
  /** An honest sensor is never further out than this, on either axis. */
  sensorErrorMetres: 25,
  /** Two places within this distance may be the same one, measured twice. */
  toleranceMetres: 100,
  /** How long a fixed sensor takes to answer. */
  checkSeconds: 30,
  /** Traffic makes a trip take between these percentages of the map's time. */
  trafficPercent: [90, 120],
  /** A unit is overdue after this percentage of its ETA and these seconds more. */
  overduePercent: 125,
  overdueSeconds: 30,
  /** How long a need may stand unconfirmed after its unit has left, before an untried unit goes. */
  deadlineSeconds: { 'life-threatening': 30, urgent: 120, routine: 300 },
  retrySeconds: 60,

  fullCredibility: 100,
  hoaxCost: 40,
  /** Below this, the nearest unit checks a caller's word before the rest go. */
  doubtedCredibility: 70,
} as const;

export const DISPATCH_LIMITS = {
  units: 250,
  hospitals: 50,
  demandCalls: 1_000,
  streets: 10_000,
  streetPoints: 40_000,
  topKph: 160,
  /** How long after the last call the fleet keeps trying. */
  overtimeSeconds: 4 * 3600,
} as const;
