import { OpenAPIHono } from '@hono/zod-openapi';
import { getPath } from 'hono/utils/url';
import { basePathOf } from '../service/process/public-url.ts';
import { addConsole } from './console.ts';
import type { App, Services } from './context.ts';
import { addDescription } from './description.ts';
import { Guard } from './guard.ts';
import { answerError, refuse } from './problem.ts';
import { API_ROOT, Router } from './router.ts';
import { addActionRoutes } from './routes/actions.ts';
import { addAdvisoryRoutes } from './routes/advisories.ts';
import { addAgentRoutes } from './routes/agents.ts';
import { addAuditRoutes } from './routes/audit.ts';
import { addBriefingRoutes } from './routes/briefing.ts';
import { addDispatcherRoutes } from './routes/dispatcher.ts';
import { addEvaluationRoutes } from './routes/evaluation.ts';
import { addEventRoutes } from './routes/events.ts';
import { addForkRoutes } from './routes/forks.ts';
import { addHealthRoutes } from './routes/health.ts';
import { addHistoryRoutes } from './routes/history.ts';
import { addIncidentRoutes } from './routes/incidents.ts';
import { addMemoryRoutes } from './routes/memory.ts';
import { addOtlpRoutes } from './routes/otlp.ts';
import { addProbeRoutes } from './routes/probes.ts';
import { addRecordRoutes } from './routes/record.ts';
import { addReportRoutes } from './routes/reports.ts';
import { addReviewRoutes } from './routes/review.ts';
import { addScoreboardRoutes } from './routes/scoreboard.ts';
import { addSearchRoutes } from './routes/search.ts';
import { addSeatRoutes } from './routes/seats.ts';
import { addSessionRoutes } from './routes/session.ts';
import { addSimulatorRoutes } from './routes/simulators.ts';
import { addTokenRoutes } from './routes/tokens.ts';
import { addTraceRoutes } from './routes/traces.ts';
import { addWebhookRoutes } from './routes/webhook.ts';

/** A new group of routes is one file in routes/ and one line here. */
const ROUTE_GROUPS: ((router: Router, services: Services) => void)[] = [
  addProbeRoutes,
  addSessionRoutes,
  addTokenRoutes,
  addAuditRoutes,
  addAgentRoutes,
  addSimulatorRoutes,
  addIncidentRoutes,
  addActionRoutes,
  addForkRoutes,
  addReviewRoutes,
  addSeatRoutes,
  addReportRoutes,
  addDispatcherRoutes,
  addRecordRoutes,
  addEvaluationRoutes,
  addEventRoutes,
  addScoreboardRoutes,
  addSearchRoutes,
  addHistoryRoutes,
  addTraceRoutes,
  addOtlpRoutes,
  addHealthRoutes,
  addWebhookRoutes,
  addAdvisoryRoutes,
  addBriefingRoutes,
  addMemoryRoutes,
];

const METHODS = ['GET', 'POST', 'PUT', 'DELETE'];

/** The console's pages replace the first two. */
const HEADERS = {
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'",
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export function createApp(services: Services, consoleFolder: string): App {
  const basePath = basePathOf(services.archive.settings.publicUrl);
  // A proxy may take the public path off, or leave it on.
  const app: App = new OpenAPIHono({
    getPath(request) {
      const path = getPath(request);
      return path.startsWith(`${basePath}/`) ? path.slice(basePath.length) : path;
    },
  });
  const router = new Router(app, new Guard(services.archive));
  app.onError(answerError);
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    // PostgreSQL takes no such text.
    if (c.req.url.includes('%00')) throw refuse(400, 'An address may not hold a NUL character.');
    await next();
  });
  for (const add of ROUTE_GROUPS) add(router, services);
  addDescription(router, basePath);
  app.all('/api/*', async (c) => {
    await router.guard.admit(c, 'read');
    const allowed = METHODS.filter((method) => isRouted(app, method, c.req.path)).join(', ');
    if (allowed) {
      c.header('Allow', allowed);
      throw refuse(405, `${c.req.path} does not take ${c.req.method}. It takes ${allowed}.`);
    }
    throw refuse(
      404,
      `There is no route ${c.req.method} ${c.req.path}. ${basePath}${API_ROOT}/openapi.json lists them.`,
    );
  });
  addConsole(app, consoleFolder, basePath);
  return app;
}

function isRouted(app: App, method: string, path: string): boolean {
  const [matches] = app.router.match(method, path);
  return matches.some(([[, route]]) => route.method === method && route.path.startsWith(API_ROOT));
}
