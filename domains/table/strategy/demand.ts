/**
 * The share of its best gain that a party asks for: all of it at first, and none with an exchange left to answer in. It
 * falls slowly at first, since most tables have deals that give everyone more than half.
 */
export function demandAt(exchange: number, maxExchanges: number): number {
  const elapsed =
    maxExchanges <= 2 ? Number(exchange >= maxExchanges) : Math.min(1, (exchange - 1) / (maxExchanges - 2));
  return 1 - elapsed * elapsed;
}
