import { type Permission, sessionSchema } from '../../features/access/shapes.ts';
import type { Router } from '../router.ts';

/** How the chat programs that fetch a link to preview it name themselves. */
const PREVIEWER = /bot\b|preview|facebookexternalhit|whatsapp/i;

/** A program that checks, previews or prefetches a sign-in link must neither be signed in nor use the link up. */
function isOnlyLooking({ method, headers }: Request): boolean {
  if (method === 'HEAD' || headers.get('Sec-Purpose')?.includes('prefetch')) return true;
  return headers.get('Sec-Fetch-Mode') !== 'navigate' && PREVIEWER.test(headers.get('User-Agent') ?? '');
}

export function addSessionRoutes(router: Router): void {
  const { app, guard } = router;
  const needs: Permission[] = ['read', 'play'];

  app.get('/auth/link', async (c) => {
    if (isOnlyLooking(c.req.raw)) return c.body(null, 204);
    const isSignedIn = await guard.signIn(c, c.req.query('code') ?? '');
    const id = c.req.query('incident');
    const first = id ? `/incident?${new URLSearchParams({ id })}` : '/';
    return c.redirect(`${guard.basePath}${isSignedIn ? first : '/?link=expired'}`, 303);
  });

  router.add(
    'POST /session',
    { name: 'signIn', summary: 'Swap a token for a cookie.', needs, result: sessionSchema },
    async ({ session, c }) => {
      await guard.signIn(c);
      return session;
    },
  );

  router.add(
    'GET /session',
    { name: 'getSession', summary: 'Who is asking, and what they may do.', needs, result: sessionSchema },
    async ({ session }) => session,
  );

  router.add('DELETE /session', { name: 'signOut', summary: 'End the cookie.', needs, status: 204 }, ({ c, session }) =>
    guard.signOut(c, session),
  );
}
