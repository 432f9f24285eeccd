import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { addressSchema } from './remote-agents.ts';

export const simulatorRegistrationSchema = z.strictObject({
  id: idSchema,
  name: idSchema.describe('What scenarios call it.'),
  url: addressSchema.describe('It answers GET with its version, and POST with a forecast.'),
});

export const simulatorSchema = z
  .object({
    name: z.string(),
    url: z.string(),
    version: z.string().describe('The last that it reported.'),
    problem: z.string().nullable().describe('Why it gave no answer when a forecast was last asked for.'),
    addedAt: z.string(),
    addedBy: z.string(),
  })
  .meta({ id: 'Simulator' });

export const simulatorListSchema = z.object({ simulators: z.array(simulatorSchema) });

export type SimulatorRegistration = z.infer<typeof simulatorRegistrationSchema>;
export type RegisteredSimulator = z.infer<typeof simulatorSchema>;
export type SimulatorList = z.infer<typeof simulatorListSchema>;
