import { z } from 'zod';
import { endpointSchema } from '../settings.ts';

export const SPEECH_LIMITS = {
  /** A minute of 16-bit mono WAV at 16 kHz, and several of a browser's Opus. */
  audioBytes: 2 * 1024 * 1024,
  /** Both services bound the tokens of all the hinted names together. */
  keyTerms: 40,
} as const;

export const speechVariables = z.object({
  MUSTER_SPEECH_URL: endpointSchema.optional(),
  MUSTER_SPEECH_MODEL: z.string().trim().max(200).default('whisper-1'),
  MUSTER_SPEECH_KEY: z.string().trim().optional(),
  DEEPGRAM_API_KEY: z.string().trim().optional(),
  DEEPGRAM_BASE_URL: z.url({ protocol: /^https?$/ }).optional(),
});

/** It holds a key, so never print or serve it. `name` tells a speaker where the recording goes. */
export type SpeechSettings = { name: string } & (
  | { service: 'deepgram'; apiKey: string; baseUrl: string | undefined }
  | { service: 'openai'; apiKey: string | undefined; baseUrl: string; model: string }
);

/** An endpoint of the user's own comes before Deepgram. Null turns speech off. */
export function speechSettings(given: z.infer<typeof speechVariables>): SpeechSettings | null {
  const { MUSTER_SPEECH_URL: url, MUSTER_SPEECH_MODEL: model, MUSTER_SPEECH_KEY: apiKey, DEEPGRAM_API_KEY } = given;
  if (url) {
    const baseUrl = url.replace(/\/audio\/transcriptions\/?$/, '');
    return { service: 'openai', name: `the speech server at ${new URL(url).hostname}`, apiKey, baseUrl, model };
  }
  if (!DEEPGRAM_API_KEY) return null;
  return { service: 'deepgram', name: 'Deepgram', apiKey: DEEPGRAM_API_KEY, baseUrl: given.DEEPGRAM_BASE_URL };
}
