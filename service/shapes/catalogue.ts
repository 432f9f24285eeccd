import { z } from 'zod';

export const catalogueSchema = z
  .object({
    presets: z.array(
      z.object({
        id: z.string().describe('What `scenario` takes, such as wildfire/normal.'),
        domain: z.string(),
        name: z.string(),
        description: z.string().nullable(),
        seats: z.array(z.object({ id: z.string(), name: z.string() })),
      }),
    ),
    domains: z.array(
      z.object({
        id: z.string(),
        version: z.string(),
        evidenceSchema: z.record(z.string(), z.unknown()).describe('JSON Schema, with one alternative a kind.'),
      }),
    ),
    agentKinds: z.array(z.string()),
  })
  .meta({ id: 'Catalogue' });

export type Catalogue = z.infer<typeof catalogueSchema>;
