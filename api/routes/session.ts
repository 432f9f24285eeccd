import { identify } from '../../features/access/access.ts';
import { type Permission, sessionSchema } from '../../features/access/shapes.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addSessionRoutes(router: Router, { archive }: Services): void {
  const { app, guard } = router;
  const needs: Permission[] = ['read', 'play'];

  app.get('/auth/link', async (c) => {
    const session = await identify(archive, { kind: 'link', secret: c.req.query('code') ?? '' });
    if (session) await guard.signIn(c, session);
    const id = c.req.query('incident');
    const first = id ? `/incident?${new URLSearchParams({ id })}` : '/';
    return c.redirect(`${guard.basePath}${session ? first : '/?link=expired'}`, 303);
  });

  router.add(
    'POST /session',
    { name: 'signIn', summary: 'Swap a token for a cookie.', needs, result: sessionSchema },
    async ({ session, c }) => {
      // Otherwise a cookie could renew itself for ever.
      if (c.req.header('Authorization')) await guard.signIn(c, session);
      return session;
    },
  );

  router.add(
    'GET /session',
    { name: 'getSession', summary: 'Who is asking, and what they may do.', needs, result: sessionSchema },
    async ({ session }) => session,
  );

  router.add('DELETE /session', { name: 'signOut', summary: 'End the cookie.', needs, status: 204 }, ({ c }) =>
    guard.signOut(c),
  );
}
