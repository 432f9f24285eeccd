import { createRoute, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import type { Permission, Session } from '../features/access/shapes.ts';
import { parseRequest } from '../files/field-problems.ts';
import { Refusal } from '../protocol/refusal.ts';
import { problemSchema } from '../service/shapes/problem.ts';
import { readJson } from './body.ts';
import type { App, Exchange } from './context.ts';
import type { Guard } from './guard.ts';
import { HTTP_LIMITS } from './limits.ts';

export const API_ROOT = '/api/v1';

/** The parameter of every path under `/incidents/{id}`. */
export const incidentParams = z.object({ id: z.string() });

interface Route<Params, Query, Body, Result> {
  /** Names the operation in generated clients. */
  name: string;
  summary: string;
  /** Of several, any one will do. */
  needs: Permission | Permission[];
  params?: z.ZodObject & z.ZodType<Params>;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  bodyBytes?: number;
  /** The media type of a body that is not JSON, which the handler reads for itself. */
  takes?: string;
  status?: 200 | 201 | 202 | 204;
  /** Without it, the handler gives a `Response` of `mediaType`, or nothing for 204. */
  result?: z.ZodType<Result>;
  mediaType?: string;
}

interface Call<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  /** Give its `name` to every write. */
  session: Session;
  c: Exchange;
}

/** One description of a route checks access, parses the request, types the handler and fills the OpenAPI document. */
export class Router {
  readonly app: App;
  readonly guard: Guard;

  constructor(app: App, guard: Guard) {
    this.app = app;
    this.guard = guard;
  }

  /** `address` is such as "GET /incidents/{id}", under `/api/v1`. */
  add<Params, Query, Body, Result = void>(
    address: `${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`,
    route: Route<Params, Query, Body, Result>,
    handle: (call: Call<Params, Query, Body>) => Promise<NoInfer<Result> | Response>,
  ): void {
    const [method = '', path] = address.split(' ');
    const described = createRoute(describe(method, `${API_ROOT}${path}`, route));
    this.app.openAPIRegistry.registerPath(described);
    this.app.on(method, described.getRoutingPath(), async (c) => {
      const session = await this.guard.admit(c, route.needs);
      const params = parse(route.params, c.req.param());
      const query = parse(route.query, queryOf(c, route.query));
      const body = parse(route.body, route.body && (await readJson(c, route.bodyBytes ?? HTTP_LIMITS.bodyBytes)));
      const result = await handle({ params, query, body, session, c });
      if (result instanceof Response) {
        await this.guard.auditExport(c, session, result);
        return result;
      }
      if (route.status === 204) return c.body(null, 204);
      return c.body(JSON.stringify(result), route.status ?? 200, { 'Content-Type': 'application/json' });
    });
  }
}

/** A field that is misspelt or given twice is refused, since ignoring it would answer another question. */
function queryOf(c: Exchange, schema: z.ZodObject | undefined): Record<string, string> {
  const known = Object.keys(schema?.shape ?? {});
  const given = [...new URL(c.req.url).searchParams];
  for (const [at, [name]] of given.entries()) {
    const taken = known.length > 0 ? `It takes ${known.join(', ')}.` : 'It takes none.';
    if (!known.includes(name)) throw new Refusal('invalid', `This route has no query field "${name}". ${taken}`);
    if (given.findIndex(([other]) => other === name) < at)
      throw new Refusal('invalid', `The query field "${name}" is given twice.`);
  }
  // A form sends the fields that were left empty.
  return Object.fromEntries(given.filter(([, text]) => text));
}

function parse<Value>(schema: z.ZodType<Value> | undefined, value: unknown): Value {
  return (schema && parseRequest(schema, value)) as Value;
}

function describe(method: string, path: string, route: Route<unknown, unknown, unknown, unknown>): RouteConfig {
  const { name, summary, needs, params, query, body, status = 200, result, mediaType = 'application/json' } = route;
  const bytes = route.takes
    ? { required: true, content: { [route.takes]: { schema: z.string().meta({ format: 'binary' }) } } }
    : undefined;
  const json = body && { required: !body.safeParse({}).success, content: { 'application/json': { schema: body } } };
  const content = status === 204 ? undefined : { [mediaType]: { schema: result ?? z.string() } };
  return {
    method: method.toLowerCase() as RouteConfig['method'],
    path,
    operationId: name,
    summary,
    description: `Needs the permission "${[needs].flat().join('" or "')}".`,
    request: { params, query, body: json ?? bytes },
    responses: {
      [status]: { description: summary, content },
      default: {
        description: 'A refusal or a fault.',
        content: { 'application/problem+json': { schema: problemSchema } },
      },
    },
  };
}
