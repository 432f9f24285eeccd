import { z } from 'zod';
import { simulatorListSchema, simulatorRegistrationSchema, simulatorSchema } from '../../service/shapes/simulators.ts';
import { listSimulators, registerSimulator, removeSimulator } from '../../service/simulators/registry.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addSimulatorRoutes(router: Router, { archive }: Services): void {
  const changes = { needs: 'administer', result: simulatorSchema } as const;

  router.add(
    'GET /simulators',
    { name: 'listSimulators', summary: 'The registered simulators.', needs: 'read', result: simulatorListSchema },
    async () => ({ simulators: await listSimulators(archive) }),
  );

  router.add(
    'POST /simulators',
    {
      name: 'registerSimulator',
      summary: 'Register a simulator.',
      body: simulatorRegistrationSchema,
      status: 201,
      ...changes,
    },
    ({ body, session }) => registerSimulator(archive, body, session.name),
  );

  router.add(
    'DELETE /simulators/{name}',
    { name: 'removeSimulator', summary: 'Remove a simulator.', params: z.object({ name: z.string() }), ...changes },
    ({ params, session }) => removeSimulator(archive, params.name, session.name),
  );
}
