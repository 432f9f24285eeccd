import { resolve } from 'node:path';
import { z } from 'zod';
import type { PromptFile } from '../../agents/model/prompts.ts';
import { type EmbeddingsSettings, embeddingsSettings, embeddingsVariables } from '../../models/embeddings.ts';
import { type ModelKind, type ModelSettings, modelSettings, modelVariables } from '../../models/settings.ts';
import { type SpeechSettings, speechSettings, speechVariables } from '../../models/speech/settings.ts';
import { describeIssues } from '../../protocol/message.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { publicUrlSchema } from './public-url.ts';

const settingsSchema = z.object({
  MUSTER_DATA: z.string().default('.muster'),
  MUSTER_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'give a URL that starts with postgres://')
    .optional(),
  MUSTER_PUBLIC_URL: publicUrlSchema.optional(),
  MUSTER_PRICES: z.string().optional(),
  MUSTER_HISTORY_DAYS: z.coerce.number().int().min(1).max(3650).default(30),
  MUSTER_RETENTION_DAYS: z.coerce.number().positive().max(36_500).optional(),
  // Temporal takes a worker for dead after three seconds without one.
  MUSTER_HEARTBEAT_MS: z.coerce.number().int().min(100).max(2_000).default(100),
  MUSTER_PROMPTS: z.string().optional(),
  ...modelVariables.shape,
  ...speechVariables.shape,
  ...embeddingsVariables.shape,
});

export interface Settings {
  dataFolder: string;
  /** PostgreSQL instead of SQLite. It may hold a password, so never print or serve it. */
  databaseUrl: string | undefined;
  publicUrl: URL | undefined;
  /** How long the embedded server keeps the history of a finished workflow. */
  historyDays: number;
  /** How long a closed incident is kept. Without it, for good. */
  retentionDays: number | undefined;
  /** The least time between two heartbeats of an activity. */
  heartbeatMs: number;
  pricesFile: string | undefined;
  /** For features, which read their own variables. It holds keys, so never print or serve it. */
  env: NodeJS.ProcessEnv;
  featurePrompts: PromptFile[];
  /** They hold API keys, so never print or serve them. */
  models: Record<ModelKind, ModelSettings>;
  /** It holds a key too. */
  speech: SpeechSettings | null;
  /** And so does this. */
  embeddings: EmbeddingsSettings | null;
  promptsFolder: string | undefined;
}

/** An empty variable counts as unset. */
export function readVariables<Variables>(schema: z.ZodType<Variables>, env: NodeJS.ProcessEnv): Variables {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new Refusal('invalid', `The environment is wrong. ${describeIssues(parsed.error)}`);
  return parsed.data;
}

export function readKernelSettings(env: NodeJS.ProcessEnv): Omit<Settings, 'featurePrompts'> {
  const given = readVariables(settingsSchema, env);
  return {
    dataFolder: resolve(given.MUSTER_DATA),
    databaseUrl: given.MUSTER_DATABASE_URL,
    publicUrl: given.MUSTER_PUBLIC_URL,
    historyDays: given.MUSTER_HISTORY_DAYS,
    retentionDays: given.MUSTER_RETENTION_DAYS,
    heartbeatMs: given.MUSTER_HEARTBEAT_MS,
    pricesFile: given.MUSTER_PRICES,
    env,
    speech: speechSettings(given),
    embeddings: embeddingsSettings(given),
    models: modelSettings(given),
    promptsFolder: given.MUSTER_PROMPTS,
  };
}
