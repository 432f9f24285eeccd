import { z } from 'zod';
import { MODEL } from '../../features/evaluation/judge/local/model.ts';
import { lackedFiles } from '../../features/evaluation/judge/local/model-files.ts';
import { evaluationSettings } from '../../features/evaluation/settings.ts';
import { connectModel } from '../../models/call.ts';
import { embedderFor } from '../../models/embeddings.ts';
import { findJson } from '../../models/json.ts';
import { hasOnlyOpenAiKey, type ModelKind, type ModelSettings } from '../../models/settings.ts';
import { SpeechFailure } from '../../models/speech/failure.ts';
import { hear } from '../../models/speech/transcribe.ts';
import type { Settings } from '../../service/process/settings.ts';

type Finding = string | { absent: string };

const FORMAT = z.object({ ready: z.boolean() });
const QUESTION = 'Answer with this JSON alone: {"ready": true}';

/** One second of 16-bit mono WAV at 16 kHz: its header, and then zeros. */
const SILENCE = Buffer.concat([
  Buffer.from('52494646247d000057415645666d74201000000001000100803e0000007d00000200100064617461007d0000', 'hex'),
  Buffer.alloc(32_000),
]);

/** Makes one small call to each model that agents or the judge would use. */
export async function examineModels(settings: Settings, kind: ModelKind): Promise<Finding> {
  const own = settings.models[kind];
  if (own.missing) return { absent: kind === 'claude' ? 'no key' : 'no server and no key' };
  if (hasOnlyOpenAiKey(own)) return { absent: 'a key is set, but no model is named' };
  const judges = evaluationSettings(settings).judge === kind ? [own.judgeModel] : [];
  const models = [...new Set([own.model, own.voteModel, ...judges])];
  const tries = await Promise.all(models.map((model) => tryModel(own, model)));
  const said = tries.map(({ detail }, index) => `${models[index]} ${detail}`).join('; ');
  if (tries.some(({ works }) => !works)) throw new Error(said);
  return said;
}

async function tryModel(settings: ModelSettings, model: string): Promise<{ works: boolean; detail: string }> {
  const startedAt = performance.now();
  const { failure, text, tokens } = await connectModel(settings)(
    { model, messages: [{ role: 'user', content: QUESTION }], answer: FORMAT },
    { signal: AbortSignal.timeout(settings.timeoutMs) },
  );
  if (failure?.errorClass === 'aborted') return { works: false, detail: `gave no reply in ${settings.timeoutMs} ms` };
  if (failure) return { works: false, detail: `failed: ${failure.detail}` };
  const notes = [
    `answered in ${((performance.now() - startedAt) / 1_000).toFixed(1)} s`,
    !FORMAT.safeParse(findJson(text)?.value).success && 'but not with the JSON that was asked for',
    !tokens && 'and reported no usage',
  ];
  return { works: true, detail: notes.filter(Boolean).join(', ') };
}

export async function examineEmbeddings({ embeddings }: Settings): Promise<Finding> {
  if (!embeddings) return { absent: 'no endpoint, so memory is searched by its words alone' };
  const [vector] = await embedderFor(embeddings).embed(['Is it ready?']);
  return `${embeddings.model} gave a vector of ${vector?.length} numbers`;
}

export async function examineSpeech({ speech }: Settings): Promise<Finding> {
  if (!speech) return { absent: 'no endpoint and no key, so reports must be typed' };
  await hear(speech, SILENCE, []).catch((error: unknown) => {
    throw error instanceof SpeechFailure ? new Error(error.reason) : error;
  });
  return `${speech.name} took a second of silence`;
}

export async function examineLocalJudge(settings: Settings): Promise<Finding> {
  const { judge, source } = evaluationSettings(settings);
  if (judge !== 'local') return `not needed, since the judge is ${judge}`;
  return lackedFiles(source.folder).length > 0
    ? { absent: `no model in ${source.folder}` }
    : `${MODEL.name}, in ${source.folder}`;
}
