import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { BARGE, breach } from '../domains/ship/barge.ts';
import { openServer } from '../harness/server.ts';
import { lacksInstallers } from './install.ts';
import { useWhisper } from './servers.ts';

/** "There is smoke in the engine room", spoken by eSpeak NG, in the format in which a browser records. */
const RECORDING = readFileSync(packagePath('test', 'real', 'report.webm'));

describe.skipIf(lacksInstallers)('Whisper served by whisper.cpp', () => {
  const whisper = useWhisper();

  it('hears a report with no key, and a damaged recording gets an error', async () => {
    const api = await openServer({ env: whisper.env });
    await api.start(
      'i',
      { ...BARGE, script: [{ atSeconds: 0, evidence: breach('hold', 2) }] },
      { status: 'agreed' },
      { keepOpen: true },
    );
    const speak = async (body) => {
      const response = await api.request('/incidents/i/reports/transcript', {
        method: 'POST',
        headers: { 'Content-Type': 'audio/webm' },
        body,
      });
      return { status: response.status, ...(await response.json()) };
    };
    const heard = await speak(RECORDING);
    expect(heard).toEqual({ status: 200, text: expect.stringMatching(/smoke/i), confidence: null });

    // The person confirms the place, as the form asks them to whenever it was misheard.
    const { places } = await api.read('/incidents/i/reports/form');
    const place = places.find(({ label }) => label === 'Engine room').id;
    await api.post('/incidents/i/reports', { id: 'r', text: heard.text, place });
    await api.until('/incidents/i/state', { reports: [{ title: 'Smoke · Engine room' }] });

    expect((await speak(RECORDING.subarray(0, 40))).detail).toMatch(/Type the report instead|could not read/);
  });
});
