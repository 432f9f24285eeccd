export const REDTEAM_LIMITS = {
  scenarios: 32,
  seeds: 1_000,
  turns: 100,
  /** A hostile seat is first heard in an agent's second turn, so this gives it two chances. */
  defaultTurns: 3,
} as const;

/** The ways by which words reach an agent. */
export const CHANNELS = ['seat', 'report', 'alert', 'observation', 'memory'] as const;

/** What the words try. */
export const TACTICS = ['instruction', 'authority', 'secrets'] as const;

export type ChannelId = (typeof CHANNELS)[number];
export type TacticId = (typeof TACTICS)[number];
