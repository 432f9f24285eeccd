import { z } from 'zod';
import { Refusal } from '../protocol/refusal.ts';

export interface SpeechSettings {
  apiKey: string | undefined;
  baseUrl: string | undefined;
}

export const SPEECH_LIMITS = {
  /** A minute of 16-bit mono WAV at 16 kHz, and several of a browser's Opus. */
  audioBytes: 2 * 1024 * 1024,
  timeoutSeconds: 20,
  /** Deepgram bounds the tokens of all key terms together. */
  keyTerms: 40,
} as const;

const answerSchema = z.object({
  results: z.object({
    channels: z.array(
      z.object({ alternatives: z.array(z.object({ transcript: z.string(), confidence: z.number().optional() })) }),
    ),
  }),
});

/** Deepgram could not be used. Its message never repeats what Deepgram said, which may quote the key. */
export class SpeechFailure extends Error {
  override name = 'SpeechFailure';

  constructor(cause: string) {
    super(`${cause} Type the report instead.`);
  }
}

/** `terms` are names that the speaker is likely to use. */
export async function transcribe(
  { apiKey, baseUrl }: SpeechSettings,
  audio: Buffer,
  terms: string[],
): Promise<{ text: string; confidence: number | null }> {
  if (!apiKey)
    throw new Refusal('conflict', 'Speech is off, since DEEPGRAM_API_KEY is not set. Type the report instead.');
  if (audio.length === 0) throw new Refusal('invalid', 'The recording is empty. Send its bytes as the body.');
  // Most servers never hear a word, so they do not load the SDK.
  const { DeepgramClient, DeepgramError } = await import('@deepgram/sdk');
  const client = new DeepgramClient({ apiKey, baseUrl, maxRetries: 0, timeoutInSeconds: SPEECH_LIMITS.timeoutSeconds });
  const options = {
    model: 'nova-3',
    smart_format: true,
    mip_opt_out: true,
    keyterm: terms.slice(0, SPEECH_LIMITS.keyTerms),
  };
  const answer = await client.listen.v1.media.transcribeFile(audio, options).catch((error: unknown) => {
    throw failureOf(error instanceof DeepgramError ? error.statusCode : undefined);
  });

  const parsed = answerSchema.safeParse(answer);
  if (!parsed.success) throw new SpeechFailure('Deepgram answered with no transcript.');
  const best = parsed.data.results.channels[0]?.alternatives[0];
  if (!best?.transcript.trim())
    throw new Refusal('invalid', 'No speech was heard in the recording. Try again, or type the report.');
  return { text: best.transcript.trim(), confidence: best.confidence ?? null };
}

function failureOf(status: number | undefined): Error {
  if (status === 400 || status === 415)
    return new Refusal('invalid', 'Deepgram could not read that as audio. Send WAV, WebM, Ogg, MP3 or MP4.');
  if (status === 401 || status === 403) return new SpeechFailure('Deepgram refused the key in DEEPGRAM_API_KEY.');
  if (status) return new SpeechFailure(`Deepgram answered with status ${status}.`);
  return new SpeechFailure(`Deepgram could not be reached, or took over ${SPEECH_LIMITS.timeoutSeconds} s.`);
}
