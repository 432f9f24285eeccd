export const COMPARE_LIMITS = {
  scenarios: 32,
  seeds: 10_000,
  defaultSeeds: 20,
  /** Each seed is three whole incidents of paid calls. */
  defaultModelSeeds: 3,
} as const;
