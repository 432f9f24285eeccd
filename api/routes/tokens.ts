import { z } from 'zod';
import { issueToken, revokeToken } from '../../features/access/access.ts';
import { issuedTokenSchema, tokenListSchema, tokenRequestSchema, tokenSchema } from '../../features/access/shapes.ts';
import { tokensOf } from '../../features/access/store.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addTokenRoutes(router: Router, { archive }: Services): void {
  const needs = 'administer';

  router.add(
    'GET /tokens',
    { name: 'listTokens', summary: 'All tokens, without their secrets.', needs, result: tokenListSchema },
    async () => ({ tokens: await tokensOf(archive.store).list() }),
  );

  router.add(
    'POST /tokens',
    {
      name: 'createToken',
      summary: 'Make a token.',
      needs,
      body: tokenRequestSchema,
      status: 201,
      result: issuedTokenSchema,
    },
    ({ body, session }) => issueToken(archive, body, session.name),
  );

  router.add(
    'DELETE /tokens/{id}',
    {
      name: 'revokeToken',
      summary: 'Revoke a token.',
      needs,
      params: z.object({ id: z.string() }),
      result: tokenSchema,
    },
    ({ params, session }) => revokeToken(archive, params.id, session.name),
  );
}
