import { resolve } from 'node:path';
import { z } from 'zod';
import type { PromptFile } from '../../agents/claude/prompts.ts';
import type { ModelSettings } from '../../models/call.ts';
import { type EmbeddingsSettings, embeddingsSettings, embeddingsVariables } from '../../models/embeddings.ts';
import type { SpeechSettings } from '../../models/speech.ts';
import { describeIssues } from '../../protocol/message.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { modelSchema } from '../../protocol/scenario.ts';

const settingsSchema = z.object({
  MUSTER_DATA: z.string().default('.muster'),
  MUSTER_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'give a URL that starts with postgres://')
    .optional(),
  MUSTER_PRICES: z.string().optional(),
  MUSTER_HISTORY_DAYS: z.coerce.number().int().min(1).max(3650).default(30),
  ANTHROPIC_API_KEY: z.string().trim().optional(),
  ANTHROPIC_BASE_URL: z.string().default('https://api.anthropic.com'),
  MUSTER_MODEL: modelSchema.default('claude-sonnet-5-6'),
  MUSTER_VOTE_MODEL: modelSchema.default('claude-haiku-5-5'),
  MUSTER_PROMPTS: z.string().optional(),
  MUSTER_MODEL_CONCURRENCY: z.coerce.number().int().min(1).max(1000).default(8),
  DEEPGRAM_API_KEY: z.string().trim().optional(),
  DEEPGRAM_BASE_URL: z.url({ protocol: /^https?$/ }).optional(),
  ...embeddingsVariables.shape,
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: z.string().optional(),
});

export interface Settings {
  dataFolder: string;
  /** PostgreSQL instead of SQLite. It may hold a password, so never print or serve it. */
  databaseUrl: string | undefined;
  /** How long the embedded server keeps the history of a finished workflow. */
  historyDays: number;
  pricesFile: string | undefined;
  /** For features, which read their own variables. It holds keys, so never print or serve it. */
  env: NodeJS.ProcessEnv;
  featurePrompts: PromptFile[];
  /** It holds the API key, so never print or serve it. */
  model: ModelSettings;
  /** It holds a key too. */
  speech: SpeechSettings;
  /** And so does this. */
  embeddings: EmbeddingsSettings | null;
  claude: { model: string; voteModel: string; promptsFolder: string | undefined };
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
    historyDays: given.MUSTER_HISTORY_DAYS,
    pricesFile: given.MUSTER_PRICES,
    env,
    speech: { apiKey: given.DEEPGRAM_API_KEY, baseUrl: given.DEEPGRAM_BASE_URL },
    embeddings: embeddingsSettings(given),
    claude: {
      model: given.MUSTER_MODEL,
      voteModel: given.MUSTER_VOTE_MODEL,
      promptsFolder: given.MUSTER_PROMPTS,
    },
    model: {
      apiKey: given.ANTHROPIC_API_KEY,
      baseUrl: given.ANTHROPIC_BASE_URL,
      concurrentCalls: given.MUSTER_MODEL_CONCURRENCY,
      captureContent: given.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() === 'true',
    },
  };
}
