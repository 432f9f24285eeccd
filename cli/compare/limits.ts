export const COMPARE_LIMITS = {
  scenarios: 32,
  seeds: 10_000,
  defaultSeeds: 20,
  /** Each seed is two whole incidents of paid calls. */
  defaultModelSeeds: 3,
} as const;
