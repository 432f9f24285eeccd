import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type FieldProblem, FieldRefusal } from '../files/field-problems.ts';
import { reportFault } from '../otel/faults.ts';
import { Refusal } from '../protocol/refusal.ts';
import { Unavailable } from '../service/process/temporal-link.ts';
import type { Problem } from '../service/shapes/problem.ts';
import { UnreadableRecord } from '../simulator/faults.ts';
import { StoreUnavailable } from '../store/outage.ts';
import type { Exchange } from './context.ts';

const STATUS_OF = { invalid: 422, 'not-found': 404, conflict: 409 } as const;

export function refuse(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { message });
}

export function answerError(error: Error, c: Exchange): Response {
  if (error instanceof HTTPException) return problem(c, error.status, error.message);
  if (error instanceof FieldRefusal) return problem(c, STATUS_OF.invalid, error.message, error.problems);
  if (error instanceof Refusal) return problem(c, STATUS_OF[error.kind], error.message);
  if (error instanceof Unavailable || error instanceof StoreUnavailable) {
    c.header('Retry-After', '2');
    return problem(c, 503, error.message);
  }
  if (error instanceof UnreadableRecord) return problem(c, 409, error.message);
  reportFault(error, { tags: { route: `${c.req.method} ${c.req.path}` } });
  return problem(c, 500, "Muster failed at this request. The server's log has the cause.");
}

function problem(c: Exchange, status: ContentfulStatusCode, detail: string, errors?: FieldProblem[]): Response {
  const body: Problem = { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail, errors };
  if (status === 401) c.header('WWW-Authenticate', 'Bearer');
  return c.body(JSON.stringify(body), status, { 'Content-Type': 'application/problem+json' });
}
