import { Refusal } from '../../protocol/refusal.ts';
import { SPEECH_LIMITS, type SpeechSettings } from './settings.ts';

interface Heard {
  text: string;
  confidence: number | null;
}

/** `terms` are names that the speaker is likely to use. */
export async function transcribe(settings: SpeechSettings | null, audio: Buffer, terms: string[]): Promise<Heard> {
  if (!settings) {
    const cause = 'neither MUSTER_SPEECH_URL nor DEEPGRAM_API_KEY is set';
    throw new Refusal('conflict', `Speech is off, since ${cause}. Type the report instead.`);
  }
  if (audio.length === 0) throw new Refusal('invalid', 'The recording is empty. Send its bytes as the body.');
  const { text, confidence } = await hear(settings, audio, terms.slice(0, SPEECH_LIMITS.keyTerms));
  if (!text.trim())
    throw new Refusal('invalid', 'No speech was heard in the recording. Try again, or type the report.');
  return { text: text.trim(), confidence };
}

/** Most servers never hear a word, so they load neither SDK. */
export async function hear(settings: SpeechSettings, audio: Buffer, terms: string[]): Promise<Heard> {
  return settings.service === 'deepgram'
    ? (await import('./deepgram.ts')).hear(settings, audio, terms)
    : (await import('./openai.ts')).hear(settings, audio, terms);
}
