import { LRUCache } from 'lru-cache';
import { hashOf } from '../protocol/canonical.ts';
import type { Domain } from '../protocol/domain.ts';
import type { Forecast } from '../protocol/forecast.ts';

/** Hashing a view costs more than a quick forecast does. */
const WORTH_REMEMBERING_MS = 20;
const FORECASTS_KEPT = 5_000;

/** The same domain, except that once a forecast has proved slow, the same question is not asked twice. */
export function rememberingForecasts(domain: Domain): Domain {
  const known = new LRUCache<string, Forecast>({ max: FORECASTS_KEPT });
  let isSlow = false;
  return {
    ...domain,
    forecast(view, plan) {
      const key = isSlow ? hashOf([view, plan]) : null;
      const remembered = key && known.get(key);
      if (remembered) return structuredClone(remembered);
      const since = performance.now();
      const forecast = domain.forecast(view, plan);
      isSlow = performance.now() - since > WORTH_REMEMBERING_MS;
      if (isSlow) known.set(key ?? hashOf([view, plan]), structuredClone(forecast));
      return forecast;
    },
  };
}
