import { Refusal } from '../../protocol/refusal.ts';

/** The service could not be used. Its message never repeats what the service said, which may quote the key. */
export class SpeechFailure extends Error {
  override name = 'SpeechFailure';
  readonly reason: string;

  constructor(reason: string) {
    super(`${reason} Type the report instead.`);
    this.reason = reason;
  }
}

export interface Service {
  /** As a sentence begins with it. */
  name: string;
  keyVariable: string;
  timeoutSeconds: number;
}

export const FORMATS = 'Send WAV, WebM, Ogg, MP3 or MP4.';

export function failureOf({ name, keyVariable, timeoutSeconds }: Service, status: number | undefined): Error {
  if (status === 400 || status === 415)
    return new Refusal('invalid', `${name} could not read that as audio. ${FORMATS}`);
  if (status === 401 || status === 403) return new SpeechFailure(`${name} refused the key in ${keyVariable}.`);
  if (status) return new SpeechFailure(`${name} answered with status ${status}.`);
  return new SpeechFailure(`${name} could not be reached, or took over ${timeoutSeconds} s.`);
}
