import { DeepgramClient, DeepgramError } from '@deepgram/sdk';
import { z } from 'zod';
import { failureOf, type Service, SpeechFailure } from './failure.ts';
import type { SpeechSettings } from './settings.ts';

const DEEPGRAM: Service = { name: 'Deepgram', keyVariable: 'DEEPGRAM_API_KEY', timeoutSeconds: 20 };

const answerSchema = z.object({
  results: z.object({
    channels: z.array(
      z.object({ alternatives: z.array(z.object({ transcript: z.string(), confidence: z.number().optional() })) }),
    ),
  }),
});

export async function hear(
  { apiKey, baseUrl }: Extract<SpeechSettings, { service: 'deepgram' }>,
  audio: Buffer,
  terms: string[],
): Promise<{ text: string; confidence: number | null }> {
  const client = new DeepgramClient({ apiKey, baseUrl, maxRetries: 0, timeoutInSeconds: DEEPGRAM.timeoutSeconds });
  const options = { model: 'nova-3', smart_format: true, mip_opt_out: true, keyterm: terms };
  const answer = await client.listen.v1.media.transcribeFile(audio, options).catch((error: unknown) => {
    throw failureOf(DEEPGRAM, error instanceof DeepgramError ? error.statusCode : undefined);
  });
  const parsed = answerSchema.safeParse(answer);
  if (!parsed.success) throw new SpeechFailure('Deepgram answered with no transcript.');
  const best = parsed.data.results.channels[0]?.alternatives[0];
  return { text: best?.transcript ?? '', confidence: best?.confidence ?? null };
}
