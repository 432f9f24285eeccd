import { resolve } from 'node:path';
import { z } from 'zod';
import { isModelKind } from '../../models/settings.ts';
import { readVariables, type Settings } from '../../service/process/settings.ts';
import type { Judge } from './judge/judge.ts';
import { defaultFolder, type ModelSource } from './judge/local/model.ts';
import { JUDGE_KINDS } from './score.ts';

const evaluationVariables = z.object({
  MUSTER_POLICY: z.string().optional(),
  MUSTER_JUDGE: z.enum([...JUDGE_KINDS, 'off']).default('local'),
  MUSTER_JUDGE_FOLDER: z.string().optional(),
  HF_ENDPOINT: z.url({ protocol: /^https?$/ }).default('https://huggingface.co'),
  HF_HUB_OFFLINE: z.stringbool().default(false),
  MUSTER_JUDGE_CONCURRENCY: z.coerce.number().int().min(1).max(32).default(2),
  MUSTER_JUDGE_SAMPLE: z.coerce.number().min(0).max(1).default(1),
  PHOENIX_COLLECTOR_ENDPOINT: z.url({ protocol: /^https?$/ }).optional(),
  PHOENIX_API_KEY: z.string().trim().optional(),
});

interface EvaluationSettings {
  policyFile: string | undefined;
  judge: Judge['kind'];
  /** False leaves the rounds of new incidents to `muster eval`. Advisories are always judged. */
  afterRounds: boolean;
  /** Of a chat model that judges. */
  model: string | null;
  /** Of the local judge's model. */
  source: ModelSource;
  /** Of calls to a model judge, in one process. */
  concurrency: number;
  /** The share of outputs that is judged after each round. */
  sample: number;
  /** It holds a key, so never print or serve it. */
  phoenix: { url: string; apiKey: string | undefined } | null;
}

export function evaluationSettings({ env, models }: Settings): EvaluationSettings {
  const given = readVariables(evaluationVariables, env);
  return {
    policyFile: given.MUSTER_POLICY,
    judge: given.MUSTER_JUDGE === 'off' ? 'local' : given.MUSTER_JUDGE,
    afterRounds: given.MUSTER_JUDGE !== 'off',
    model: isModelKind(given.MUSTER_JUDGE) ? models[given.MUSTER_JUDGE].judgeModel : null,
    source: {
      folder: resolve(given.MUSTER_JUDGE_FOLDER ?? defaultFolder(env)),
      hub: given.HF_HUB_OFFLINE ? null : given.HF_ENDPOINT,
    },
    concurrency: given.MUSTER_JUDGE_CONCURRENCY,
    sample: given.MUSTER_JUDGE_SAMPLE,
    phoenix: given.PHOENIX_COLLECTOR_ENDPOINT
      ? { url: given.PHOENIX_COLLECTOR_ENDPOINT, apiKey: given.PHOENIX_API_KEY }
      : null,
  };
}
