import { createRequire } from 'node:module';
import type { App } from './context.ts';
import { API_ROOT, type Router } from './router.ts';

const { version }: { version: string } = createRequire(import.meta.url)('muster/package.json');

export function addDescription({ app }: Router, basePath: string): void {
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  let document: string | undefined;
  app.get(`${API_ROOT}/openapi.json`, (c) => {
    document ??= JSON.stringify({ ...documentOf(app), ...(basePath && { servers: [{ url: basePath }] }) });
    return c.body(document, 200, { 'Content-Type': 'application/json' });
  });
}

function documentOf(app: App): object {
  const info = { title: 'Muster', version, description: 'Agents negotiate plans for simulated emergencies.' };
  const document = app.getOpenAPI31Document({ openapi: '3.1.0', info, security: [{ token: [] }] });
  const parameters = Object.values(document.paths ?? {}).flatMap(({ get }) => get?.parameters ?? []);
  for (const parameter of parameters) {
    // The router takes an empty field as one that was left out.
    if ('in' in parameter && parameter.in === 'query' && !parameter.required) parameter.allowEmptyValue = true;
  }
  return document;
}
