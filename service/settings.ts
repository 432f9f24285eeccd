import { resolve } from 'node:path';
import { z } from 'zod';
import { describeIssues } from '../protocol/message.ts';
import { Refusal } from './refusal.ts';

const settingsSchema = z.object({
  MUSTER_DATA: z.string().default('.muster'),
  MUSTER_HISTORY_DAYS: z.coerce.number().int().min(1).max(3650).default(30),
});

export interface Settings {
  dataFolder: string;
  /** How long the embedded server keeps the history of a finished workflow. */
  historyDays: number;
}

/** An empty variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const parsed = settingsSchema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new Refusal('invalid', `The environment is wrong. ${describeIssues(parsed.error)}`);
  return { dataFolder: resolve(parsed.data.MUSTER_DATA), historyDays: parsed.data.MUSTER_HISTORY_DAYS };
}
