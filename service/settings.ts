import { resolve } from 'node:path';
import { z } from 'zod';
import type { ModelSettings } from '../agents/claude/model.ts';
import { describeIssues } from '../protocol/message.ts';
import { modelSchema } from '../protocol/scenario.ts';
import { type EvaluationSettings, evaluationSettings, evaluationVariables } from './evaluation/settings.ts';
import { type EmbeddingsSettings, embeddingsSettings, embeddingsVariables } from './memory/embeddings.ts';
import { Refusal } from './refusal.ts';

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
  ...evaluationVariables.shape,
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
  evaluation: EvaluationSettings;
  /** It holds the API key, so never print or serve it. */
  model: ModelSettings;
  /** It holds a key too. */
  speech: { apiKey: string | undefined; baseUrl: string | undefined };
  /** And so does this. */
  embeddings: EmbeddingsSettings | null;
  claude: { model: string; voteModel: string; promptsFolder: string | undefined };
}

/** An empty variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const parsed = settingsSchema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) throw new Refusal('invalid', `The environment is wrong. ${describeIssues(parsed.error)}`);
  return {
    dataFolder: resolve(parsed.data.MUSTER_DATA),
    databaseUrl: parsed.data.MUSTER_DATABASE_URL,
    historyDays: parsed.data.MUSTER_HISTORY_DAYS,
    pricesFile: parsed.data.MUSTER_PRICES,
    evaluation: evaluationSettings(parsed.data),
    speech: { apiKey: parsed.data.DEEPGRAM_API_KEY, baseUrl: parsed.data.DEEPGRAM_BASE_URL },
    embeddings: embeddingsSettings(parsed.data),
    claude: {
      model: parsed.data.MUSTER_MODEL,
      voteModel: parsed.data.MUSTER_VOTE_MODEL,
      promptsFolder: parsed.data.MUSTER_PROMPTS,
    },
    model: {
      apiKey: parsed.data.ANTHROPIC_API_KEY,
      baseUrl: parsed.data.ANTHROPIC_BASE_URL,
      concurrentCalls: parsed.data.MUSTER_MODEL_CONCURRENCY,
      captureContent: parsed.data.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() === 'true',
    },
  };
}
