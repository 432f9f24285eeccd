import { z } from 'zod';

export const erasureSchema = z
  .object({
    id: z.string(),
    at: z.string(),
    by: z.string(),
    copies: z
      .array(z.string())
      .describe('The forks, case sets and other incidents that still hold some of its content.'),
  })
  .meta({ id: 'Erasure' });

export type ErasureReport = z.infer<typeof erasureSchema>;
