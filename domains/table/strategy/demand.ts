/**
 * The share of its best gain that a party asks for: all of it in the first exchange, and none in the last. It falls slowly
 * at first, since most tables have deals that give everyone more than half.
 */
export function demandAt(exchange: number, maxExchanges: number): number {
  const elapsed = maxExchanges <= 1 ? 1 : (exchange - 1) / (maxExchanges - 1);
  return 1 - elapsed * elapsed;
}

/** The least that a party proposes. Its last offers go down to its threshold, while the others can still answer. */
export function lowestOfferAt(exchange: number, maxExchanges: number): number {
  return exchange > 1 && exchange >= maxExchanges - 1 ? 0 : demandAt(exchange, maxExchanges);
}
