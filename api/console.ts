import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import type { App, Exchange } from './context.ts';
import { refuse } from './problem.ts';

/** No part may start with a dot or hold a backslash, so no path leaves the folder. */
const PLAIN_PATH = /^(\/[^./\\][^/\\]*)*\/?$/;

/** web/next.config.ts builds the console under this path. */
const BUILT_UNDER = '/__muster_base_path__';
const TEXT_FILE = /\.(html|txt|js|css)$/;

const INLINE_SCRIPT = /<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs;

/** Serves a static export, in which the page /incident is the file incident.html. It needs no token: it holds no data. */
export function addConsole(app: App, folder: string, basePath: string): void {
  app.get('*', async (c) => {
    const path = c.req.path.replace(/\/$/, '');
    const names = PLAIN_PATH.test(c.req.path) ? [`${path}.html`, path, `${path}/index.html`] : [];
    for (const name of [...names, '404.html']) {
      const content = await readFile(join(folder, name)).catch(() => null);
      if (!content) continue;
      if (!names.includes(name) && basePath && c.req.path === basePath)
        return c.redirect(`${basePath}/${new URL(c.req.url).search}`, 308);
      const moved = TEXT_FILE.test(name) ? Buffer.from(content.toString().replaceAll(BUILT_UNDER, basePath)) : content;
      return send(c, name, moved, names.includes(name) ? 200 : 404);
    }
    throw refuse(404, path === '' ? 'The console is not built. Run "npm run build".' : 'There is no such page.');
  });
  app.all('*', (c) => {
    throw refuse(404, `There is no route ${c.req.method} ${c.req.path}.`);
  });
}

function send(c: Exchange, name: string, content: Buffer<ArrayBuffer>, status: 200 | 404): Response {
  // The names of these files change with their content, and their addresses with the path that is put into them.
  c.header('Cache-Control', name.startsWith('/_next/static/') ? 'public, max-age=31536000, immutable' : 'no-cache');
  c.header('Content-Security-Policy', policyFor(name.endsWith('.html') ? content.toString() : ''));
  return c.body(content, status, { 'Content-Type': getMimeType(name) ?? 'application/octet-stream' });
}

function policyFor(page: string): string {
  const hashes = [...page.matchAll(INLINE_SCRIPT)].map(
    ([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  return [
    "default-src 'self'",
    ["script-src 'self'", ...new Set(hashes)].join(' '),
    // React writes style attributes, which a hash cannot cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
