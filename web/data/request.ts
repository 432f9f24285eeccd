import type { Problem } from '../../api/types.ts';

export type Query = Record<string, string | number | boolean | null | undefined>;

export class RequestError extends Error {
  /** 0 when the server did not answer. */
  readonly status: number;
  /** The fields at fault, if the server named any. */
  readonly problems: NonNullable<Problem['errors']>;

  constructor(status: number, message: string, problems: Problem['errors'] = []) {
    super(message);
    this.status = status;
    this.problems = problems;
  }
}

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof RequestError && error.status === status;

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/** The server replaces this with the path of `MUSTER_PUBLIC_URL`. Next's links and router add it by themselves. */
export const BASE_PATH = '/__muster_base_path__';

export const apiUrl = (path: string, query?: Query): string => withQuery(`${BASE_PATH}/api/v1${path}`, query);

export const incidentPath = (id: string, rest = ''): string => `/incidents/${encodeURIComponent(id)}${rest}`;

const PATIENCE_MS = 60_000;

interface Sending {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  query?: Query;
  body?: unknown;
  headers?: Record<string, string>;
  patienceMs?: number;
}

export async function request<Answer>(path: string, sending: Sending = {}): Promise<Answer> {
  const { method, query, body, headers, patienceMs = PATIENCE_MS } = sending;
  const response = await fetch(apiUrl(path, query), {
    method,
    headers: {
      ...(body !== undefined && { 'content-type': body instanceof Blob ? body.type : 'application/json' }),
      ...headers,
    },
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(patienceMs),
  }).catch(() => {
    throw new RequestError(0, 'The server does not answer. Check that Muster is running, and try again.');
  });
  if (response.ok) return (response.status === 204 ? null : await response.json()) as Answer;
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  throw new RequestError(
    response.status,
    problem.detail ?? `The server answered with status ${response.status}.`,
    problem.errors,
  );
}
