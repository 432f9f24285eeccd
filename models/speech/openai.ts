import { APIError } from 'openai';
import { z } from 'zod';
import { Refusal } from '../../protocol/refusal.ts';
import { openAiClient } from '../openai/client.ts';
import { FORMATS, failureOf, type Service, SpeechFailure } from './failure.ts';
import type { SpeechSettings } from './settings.ts';

/** Whisper on a processor can take longer than the recording lasts. */
const SERVER: Service = { name: 'The speech server', keyVariable: 'MUSTER_SPEECH_KEY', timeoutSeconds: 120 };

/** Servers tell a recording's format by its file's name. These are the first bytes of each, in hex. */
const SIGNATURES = {
  wav: /^52494646/,
  webm: /^1a45dfa3/,
  ogg: /^4f676753/,
  flac: /^664c6143/,
  mp4: /^.{8}66747970/,
  mp3: /^(494433|ff[ef])/,
};

/** Whisper writes what is not speech in brackets, such as [BLANK_AUDIO] or (wind blowing). */
const NOISES = /\[[^\]]*\]|^\s*\([^)]*\)\s*$/gm;

/** By `POST /audio/transcriptions`, which says nothing of confidence. */
export async function hear(
  { apiKey, baseUrl, model }: Extract<SpeechSettings, { service: 'openai' }>,
  audio: Buffer,
  terms: string[],
): Promise<{ text: string; confidence: null }> {
  const start = audio.subarray(0, 8).toString('hex');
  const [format] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!format) throw new Refusal('invalid', `That is not a recording. ${FORMATS}`);
  const file = new File([new Uint8Array(audio)], `report.${format}`, { type: `audio/${format}` });
  const hint = terms.length > 0 && { prompt: `${terms.join(', ')}.` };
  const answer = await openAiClient(baseUrl, apiKey, { timeout: SERVER.timeoutSeconds * 1_000 })
    .audio.transcriptions.create({ file, model, response_format: 'json', ...hint })
    .catch((error: unknown) => {
      throw failureOf(SERVER, error instanceof APIError ? error.status : undefined);
    });
  const { data } = z.object({ text: z.string() }).safeParse(answer);
  if (!data) throw new SpeechFailure(`${SERVER.name} answered with no transcript. It may not read ${format} files.`);
  return { text: data.text.replace(NOISES, ' ').replace(/\s+/g, ' '), confidence: null };
}
