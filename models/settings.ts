import { z } from 'zod';
import { modelSchema } from '../protocol/scenario.ts';

/** The kinds of agent and of judge that a model stands behind. Each has one provider. */
export const MODEL_KINDS = ['claude', 'openai'] as const;
export type ModelKind = (typeof MODEL_KINDS)[number];

export function isModelKind(kind: string | undefined): kind is ModelKind {
  return MODEL_KINDS.some((known) => known === kind);
}

const OPENAI_URL = 'https://api.openai.com/v1';

/** A server with one model, such as llama.cpp, answers to any name. */
const UNNAMED_MODEL = 'default';

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** A password in the URL would be repeated in error messages, which reach the record. */
export const endpointSchema = z
  .url({ protocol: /^https?$/, error: 'give a URL that starts with http:// or https://' })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'give the key in its own variable, and not in the URL');

export const modelVariables = z.object({
  ANTHROPIC_API_KEY: z.string().trim().optional(),
  ANTHROPIC_BASE_URL: z.string().optional(),
  OPENAI_API_KEY: z.string().trim().optional(),
  OPENAI_BASE_URL: endpointSchema.optional(),
  MUSTER_MODEL: modelSchema.optional(),
  MUSTER_VOTE_MODEL: modelSchema.optional(),
  MUSTER_JUDGE_MODEL: z.string().max(100).optional(),
  MUSTER_MODEL_CONCURRENCY: z.coerce.number().int().min(1).max(1000).optional(),
  MUSTER_MODEL_TIMEOUT_MS: z.coerce.number().int().min(50).max(3_600_000).optional(),
  MUSTER_MODEL_MAX_TOKENS: z.coerce.number().int().min(16).max(64_000).optional(),
  MUSTER_MODEL_EFFORT: z.enum(EFFORTS).optional(),
  MUSTER_MODEL_TOOLS: z.stringbool().optional(),
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: z.string().optional(),
});

type Variables = z.infer<typeof modelVariables>;

/** Of one provider. It holds the key, so never print or serve it. */
export interface ModelSettings {
  kind: ModelKind;
  apiKey: string | undefined;
  baseUrl: string;
  /** Why no call can be made, and what to set, or null if calls can be made. */
  missing: string | null;
  /** For agents whose scenario names none. */
  model: string;
  voteModel: string;
  judgeModel: string;
  /** For the whole process, whoever makes the calls. */
  concurrentCalls: number;
  /** For a turn whose scenario keeps the default, and for any other call. */
  timeoutMs: number;
  /** Of a reply, its reasoning included. */
  maxTokens: number;
  /** Unset leaves it to the model, since one that does not reason may refuse the field. */
  effort: Effort | undefined;
  /** Whether agents may call tools and write plans of their own. Without, they choose among the legal moves. */
  tools: boolean;
  /** Whether prompts and replies go onto spans. */
  captureContent: boolean;
}

export function modelSettings(given: Variables): Record<ModelKind, ModelSettings> {
  const shared = {
    effort: given.MUSTER_MODEL_EFFORT,
    captureContent: given.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() === 'true',
  };
  return { claude: { ...shared, ...claudeSettings(given) }, openai: { ...shared, ...openAiSettings(given) } };
}

type OwnSettings = Omit<ModelSettings, 'effort' | 'captureContent'>;

// The variables that name models serve both providers, so each passes over a name that is plainly the other's.

function claudeSettings(given: Variables): OwnSettings {
  const hasRival = given.OPENAI_BASE_URL || (given.OPENAI_API_KEY && !given.ANTHROPIC_BASE_URL);
  const own = (name: string | undefined): string | undefined =>
    hasRival && !/claude/i.test(name ?? '') ? undefined : name;
  return {
    kind: 'claude',
    apiKey: given.ANTHROPIC_API_KEY,
    baseUrl: given.ANTHROPIC_BASE_URL ?? 'https://api.anthropic.com',
    missing: given.ANTHROPIC_API_KEY ? null : 'ANTHROPIC_API_KEY is not set. Set it to a key of the Anthropic API.',
    model: own(given.MUSTER_MODEL) ?? 'claude-sonnet-5-6',
    voteModel: own(given.MUSTER_VOTE_MODEL) ?? 'claude-haiku-5-5',
    judgeModel: own(given.MUSTER_JUDGE_MODEL) ?? 'claude-sonnet-5-6',
    concurrentCalls: given.MUSTER_MODEL_CONCURRENCY ?? 8,
    timeoutMs: given.MUSTER_MODEL_TIMEOUT_MS ?? 120_000,
    // Twice what an answer and some thousands of tokens of thinking take, as Anthropic advises.
    maxTokens: given.MUSTER_MODEL_MAX_TOKENS ?? 16_384,
    tools: given.MUSTER_MODEL_TOOLS ?? true,
  };
}

/** The defaults suit a small model on a processor. */
function openAiSettings(given: Variables): OwnSettings {
  const own = (name: string | undefined): string | undefined =>
    !given.OPENAI_BASE_URL && /claude/i.test(name ?? '') ? undefined : name;
  const model = own(given.MUSTER_MODEL) ?? UNNAMED_MODEL;
  return {
    kind: 'openai',
    apiKey: given.OPENAI_API_KEY,
    baseUrl: given.OPENAI_BASE_URL ?? OPENAI_URL,
    missing:
      given.OPENAI_BASE_URL || given.OPENAI_API_KEY
        ? null
        : 'OPENAI_BASE_URL is not set. Set it to a server such as http://127.0.0.1:8080/v1, or set OPENAI_API_KEY to use OpenAI.',
    model,
    voteModel: own(given.MUSTER_VOTE_MODEL) ?? model,
    judgeModel: own(given.MUSTER_JUDGE_MODEL) ?? model,
    // As many as llama.cpp serves at once. More would wait there, where the wait counts against the turn.
    concurrentCalls: given.MUSTER_MODEL_CONCURRENCY ?? 4,
    timeoutMs: given.MUSTER_MODEL_TIMEOUT_MS ?? 600_000,
    maxTokens: given.MUSTER_MODEL_MAX_TOKENS ?? 4_096,
    tools: given.MUSTER_MODEL_TOOLS ?? false,
  };
}

/** A key for OpenAI is often set for other programs. Alone it names no model, and OpenAI has no default one. */
export function hasOnlyOpenAiKey({ baseUrl, model }: ModelSettings): boolean {
  return baseUrl === OPENAI_URL && model === UNNAMED_MODEL;
}
