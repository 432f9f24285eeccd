import { redeemLink } from '../../features/access/access.ts';
import { type Permission, sessionSchema } from '../../features/access/shapes.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

/** How the chat programs that fetch a link to preview it name themselves. */
const PREVIEWER = /bot\b|preview|facebookexternalhit|whatsapp/i;

/** A program that checks, previews or prefetches a sign-in link must neither be signed in nor use the link up. */
function isOnlyLooking({ method, headers }: Request): boolean {
  if (method === 'HEAD' || headers.get('Sec-Purpose')?.includes('prefetch')) return true;
  return headers.get('Sec-Fetch-Mode') !== 'navigate' && PREVIEWER.test(headers.get('User-Agent') ?? '');
}

export function addSessionRoutes(router: Router, { archive }: Services): void {
  const { app, guard } = router;
  const needs: Permission[] = ['read', 'play'];

  app.get('/auth/link', async (c) => {
    if (isOnlyLooking(c.req.raw)) return c.body(null, 204);
    const session = await redeemLink(archive, c.req.query('code') ?? '');
    if (session) await guard.signIn(c, session, 'a link');
    const id = c.req.query('incident');
    const first = id ? `/incident?${new URLSearchParams({ id })}` : '/';
    return c.redirect(`${guard.basePath}${session ? first : '/?link=expired'}`, 303);
  });

  router.add(
    'POST /session',
    { name: 'signIn', summary: 'Swap a token for a cookie.', needs, result: sessionSchema },
    async ({ session, c }) => {
      // Otherwise a cookie could renew itself for ever.
      if (c.req.header('Authorization')) await guard.signIn(c, session, 'the token itself');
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
