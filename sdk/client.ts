import type { Decision } from '../protocol/request.ts';
import type { Evidence } from '../protocol/scenario.ts';
import type { Summary } from '../service/incidents/summary.ts';

export interface StartOptions {
  id: string;
  /** A preset's name, or a whole scenario. */
  scenario: string | object;
  seed?: number;
  agents?: string;
  paceMs?: number;
  keepOpen?: boolean;
}

/** Every write carries an id of your choosing, so any call that fails can be made again without a second effect. */
export interface Client {
  start(options: StartOptions): Promise<Summary>;
  summary(incidentId: string): Promise<Summary>;
  report(incidentId: string, evidence: Evidence & Record<string, unknown>): Promise<void>;
  decide(incidentId: string, decision: Decision & { reason: string }): Promise<void>;
  close(incidentId: string, request: { id: string }): Promise<void>;
  /** The sealed record, as `verifyRecord` takes it. */
  record(incidentId: string): Promise<string>;
}

/** The service refused a call. The message is the `detail` of its problem document. */
export class ServiceError extends Error {
  override name = 'ServiceError';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function createClient({ url, token }: { url: string; token: string }): Client {
  async function call(path: string[], body?: object): Promise<Response> {
    const response = await fetch(
      `${url.replace(/\/$/, '')}/api/v1/${['incidents', ...path].map(encodeURIComponent).join('/')}`,
      {
        headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      },
    );
    if (response.ok) return response;
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    throw new ServiceError(response.status, problem.detail ?? response.statusText);
  }
  const read = async (path: string[], body?: object): Promise<Summary> =>
    (await (await call(path, body)).json()) as Summary;
  const send = async (path: string[], body: object): Promise<void> => {
    await (await call(path, body)).text();
  };

  return {
    start: (options) => read([], options),
    summary: (id) => read([id]),
    report: (id, evidence) => send([id, 'evidence'], evidence),
    decide: (id, decision) => send([id, 'decisions'], decision),
    close: (id, request) => send([id, 'close'], request),
    record: async (id) => (await call([id, 'record'])).text(),
  };
}
