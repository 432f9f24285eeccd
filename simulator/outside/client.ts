import { setTimeout as sleep } from 'node:timers/promises';
import JSON5 from 'json5';
import { Agent, request } from 'undici';
import type { z } from 'zod';
import { type Answer, answerSchema, type Context, versionAnswerSchema } from '../../domains/external/wire.ts';
import { describeIssues } from '../../protocol/message.ts';
import { nonsenseFrom, SimulatorFault, SimulatorUnavailable } from '../faults.ts';

const ANSWER_BYTES = 1024 * 1024;
const FORECAST_MS = 600_000;
/** The waits before asking again, where one request of thousands may fail by chance. */
const RETRY_PAUSES_MS = [50, 500];
const BUSY_STATUSES = [408, 429, 502, 503, 504];

/** It follows no redirect, since only an admin chooses where requests go. */
const dispatcher = new Agent({ maxResponseSize: ANSWER_BYTES, headersTimeout: 0, bodyTimeout: 0 });

/** Speaks to one simulator. Its errors quote nothing that the simulator said, which could be an agent's secret. */
export class SimulatorClient {
  readonly #url: string;
  readonly #name: string;
  readonly #subject: string;

  /** `name` is for messages. */
  constructor(url: string, name: string) {
    this.#url = url;
    this.#name = name;
    this.#subject = `The simulator "${name}"`;
  }

  /** A simulator that cannot even say its version is taken to be down, whatever the status. */
  async version(patienceMs: number): Promise<string> {
    const { status, text } = await this.#send('GET', null, patienceMs);
    if (status !== 200) throw new SimulatorUnavailable(`${this.#subject} answers GET with HTTP ${status}.`);
    return this.#read(text, versionAnswerSchema).version;
  }

  async forecast(context: Context, plan: unknown): Promise<Answer> {
    const body = JSON.stringify({ ...context, plan });
    for (const pauseMs of RETRY_PAUSES_MS) {
      try {
        return await this.#forecastOnce(body);
      } catch (error) {
        if (error instanceof SimulatorFault && error.lasting) throw error;
        await sleep(pauseMs);
      }
    }
    return this.#forecastOnce(body);
  }

  async #forecastOnce(body: string): Promise<Answer> {
    const { status, text } = await this.#send('POST', body, FORECAST_MS);
    if (status >= 200 && status < 300) return this.#read(text, answerSchema);
    const said = `${this.#subject} answers a forecast with HTTP ${status}.`;
    if (BUSY_STATUSES.includes(status)) throw new SimulatorUnavailable(said);
    throw new SimulatorFault(`${said} Its own log may say why.`, status < 500);
  }

  async #send(
    method: 'GET' | 'POST',
    body: string | null,
    patienceMs: number,
  ): Promise<{ status: number; text: string }> {
    const signal = AbortSignal.timeout(patienceMs);
    const headers = { accept: 'application/json', ...(body && { 'content-type': 'application/json' }) };
    try {
      const response = await request(this.#url, { method, body, headers, signal, dispatcher });
      return { status: response.statusCode, text: await response.body.text() };
    } catch (cause) {
      const { code, name } = cause as NodeJS.ErrnoException;
      if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') throw this.#nonsense(`it is over ${ANSWER_BYTES} bytes`);
      if (signal.aborted && method === 'POST')
        throw new SimulatorFault(`${this.#subject} had not answered after ${patienceMs / 1000} s.`, true);
      const why = signal.aborted ? ` within ${patienceMs / 1000} s` : ` (${code ?? name})`;
      throw new SimulatorUnavailable(`${this.#subject} gives no answer${why}.`, { cause });
    }
  }

  #read<Value>(text: string, schema: z.ZodType<Value>): Value {
    let json: unknown;
    try {
      // Python writes NaN and Infinity into JSON. Reading them lets the message name the field.
      json = JSON5.parse(text);
    } catch {
      throw this.#nonsense('it is not JSON');
    }
    const parsed = schema.safeParse(json);
    if (!parsed.success) throw this.#nonsense(describeIssues(parsed.error));
    return parsed.data;
  }

  #nonsense(problem: string): SimulatorFault {
    return nonsenseFrom(this.#name, problem);
  }
}
