import { z } from 'zod';
import { viewJsonSchema } from '../../agents/remote/view-schema.ts';
import { listRemoteAgents, registerAgent, removeAgent } from '../../service/agents/remote-agents.ts';
import { registrationSchema, remoteAgentListSchema, remoteAgentSchema } from '../../service/shapes/remote-agents.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addAgentRoutes(router: Router, { archive }: Services): void {
  const changes = { needs: 'administer', result: remoteAgentSchema } as const;

  router.add(
    'GET /agents',
    { name: 'listAgents', summary: 'The remote agents.', needs: 'read', result: remoteAgentListSchema },
    async () => ({ agents: await listRemoteAgents(archive) }),
  );

  router.add(
    'GET /agent-view-schema',
    {
      name: 'getViewSchema',
      summary: 'The JSON Schema of the view that an agent gets for its turn.',
      needs: 'read',
      result: z.record(z.string(), z.unknown()),
    },
    async () => viewJsonSchema(),
  );

  router.add(
    'POST /agents',
    { name: 'registerAgent', summary: 'Register a remote agent.', body: registrationSchema, status: 201, ...changes },
    ({ body, session }) => registerAgent(archive, body, session.name),
  );

  router.add(
    'DELETE /agents/{name}',
    { name: 'removeAgent', summary: 'Remove a remote agent.', params: z.object({ name: z.string() }), ...changes },
    ({ params, session }) => removeAgent(archive, params.name, session.name),
  );
}
