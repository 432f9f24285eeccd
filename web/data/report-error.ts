import type { BrowserError } from '../../api/types.ts';
import { request } from './request.ts';

const REPORTS_PER_PAGE = 10;
const reported = new Set<string>();

/** The server passes it on to Sentry, so that the browser talks to no outside host. */
export function reportError(thrown: unknown): void {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  if (reported.has(error.message) || reported.size >= REPORTS_PER_PAGE) return;
  reported.add(error.message);
  const body: BrowserError = {
    message: error.message.slice(0, 1_000),
    stack: error.stack?.slice(0, 8_000),
    path: location.pathname.slice(0, 500),
  };
  // A report that fails must not become another error to report.
  request('/browser-errors', { method: 'POST', body }).catch(() => {});
}
