import { expect, it } from 'vitest';
import { readSettings } from '../../features/index.ts';
import { transcribe } from '../../models/speech/transcribe.ts';
import { deepgram, whisper } from '../harness/loopback.ts';

const WEBM = Buffer.from('1a45dfa39f428681', 'hex');

it("a user's own endpoint comes before Deepgram, and is told the format and the names", async () => {
  const [own, paid] = [await whisper(' Smoke in\n the hold. [BLANK_AUDIO]\n'), await deepgram('No')];
  const { speech } = readSettings({
    ...paid.env,
    MUSTER_SPEECH_URL: `${own.env.MUSTER_SPEECH_URL}/audio/transcriptions`,
  });
  expect(await transcribe(speech, WEBM, ['Hold', 'Galley'])).toEqual({ text: 'Smoke in the hold.', confidence: null });
  const [{ body, headers }] = own.requests;
  expect(body.toString()).toMatch(/filename="report.webm".*whisper-1.*Hold, Galley/s);
  expect([headers.authorization, paid.requests]).toEqual([undefined, []]);
});

it.each([
  ['silence', [200, { text: ' [BLANK_AUDIO]' }], WEBM, 'No speech was heard'],
  ['what is no recording', [200, { text: 'Hi' }], Buffer.from('hello'), 'That is not a recording'],
  ['a format that the server lacks', [200, { error: 'failed' }], WEBM, 'may not read webm files'],
  [
    'a refused key',
    [401, { error: { message: 'Bad key sp-secret' } }],
    WEBM,
    /^The speech server refused the key in MUSTER_SPEECH_KEY. Type the report instead.$/,
  ],
])('says what is wrong with %s', async (_name, answer, audio, words) => {
  const own = await whisper('');
  own.answer = () => answer;
  await expect(
    transcribe(readSettings({ ...own.env, MUSTER_SPEECH_KEY: 'sp-secret' }).speech, audio, []),
  ).rejects.toThrow(words);
});
