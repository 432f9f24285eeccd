import type { HttpBindings } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Archive } from '../service/process/archive.ts';
import type { TemporalLink } from '../service/process/temporal-link.ts';

type Env = { Bindings: HttpBindings };

export type App = OpenAPIHono<Env>;
export type Exchange = Context<Env>;

/** What routes work with. Reading needs only the archive, so it goes on while Temporal is down. */
export interface Services {
  archive: Archive;
  temporal: TemporalLink;
  /** Aborted when the server starts to drain. */
  draining: AbortSignal;
}
