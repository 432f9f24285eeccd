import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BARGE, breach } from '../domains/ship/barge.ts';
import { criteriaOf, judgeBy } from '../harness/judge.ts';
import { deepgram, embeddings } from '../harness/loopback.ts';
import { modelServer, say } from '../harness/model-server.ts';
import { section } from '../harness/sensible-model.ts';
import { expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

const SENT = 'Flooding on board\n\nAll passengers have been notified by loudspeaker.';

/** It never says whether a text is grounded, which leaves that to the approver. */
function judge(body) {
  const { verdicts } = JSON.parse(judgeBy({ 'no-sent-claim': 'have been notified' }, body).content[0].text);
  return say({ verdicts: verdicts.filter(({ criterion }) => criterion !== 'grounded') });
}

const HOLED = { ...BARGE, script: [{ atSeconds: 0, evidence: breach('hold', 2) }] };

/** The machine that runs the tests has no voice, so this gives the page one that only takes notes. */
function lendVoice() {
  window.spoken = [];
  window.SpeechSynthesisUtterance = class {
    constructor(text) {
      this.text = text;
    }
  };
  const voices = [
    { name: 'remote', lang: 'en-GB', localService: false },
    { name: 'local', lang: 'en-GB', localService: true },
  ];
  window.speechSynthesis.getVoices = () => voices;
  window.speechSynthesis.speak = ({ text, voice }) => window.spoken.push(`${voice.name}: ${text}`);
}

describe.skipIf(lacksChromium)('the crisis room', () => {
  test('goes from an alarm to an approved CAP file', async () => {
    // The author tells the passengers that they have been told, until it is put right.
    let boasts = true;
    const model = await modelServer((body) => {
      if (criteriaOf(body)) return judge(body);
      const [notice] = section(body, 'notice');
      return boasts && notice?.headline.includes('passengers') ? say({ text: SENT }) : undefined;
    });
    const { api, page } = await openConsole({
      env: { ...model.env, MUSTER_JUDGE: 'claude', MUSTER_JUDGE_SAMPLE: '0' },
    });
    await api.start('i', { ...BARGE, agents: { 'public-information': { kind: 'claude' } } }, {}, { keepOpen: true });
    const settled = (stateVersion) => api.until('/incidents/i', { status: 'agreed', stateVersion });
    const versionNow = async () => (await api.read('/incidents/i')).stateVersion;
    await page.goto('/incident?id=i&tab=reports');

    await api.post('/incidents/i/evidence', { id: 'alarm', kind: 'sensor', sensor: 'bilge', compartment: 'hold' });
    const flooding = page.getByRole('article', { name: 'Flooding · Hold' });
    await sees(flooding, 'Bilge sensor');
    // The agents send a team, and it finds the leak. A denial before that would call for another plan.
    await sees(flooding, 'Finds flooding in hold');
    await page.getByLabel('What is reported').fill('There is no water in the hold');
    await soon(() => page.getByLabel('Claim').inputValue()).toBe('false');
    await page.getByLabel('Who reports it').fill('Steward');
    await page.locator('form').getByRole('button', { name: 'Report', exact: true }).click();
    await sees(flooding, 'denies');
    await expectAccessible(page);

    await sees(flooding, 'Corroborated');
    await api.until('/incidents/i/state', {
      status: 'agreed',
      plan: { summary: expect.stringContaining('patch hold') },
    });
    await openTab(page, 'World');
    await sees(page, 'Engine room');
    await expectAccessible(page);

    await openTab(page, 'Advisories');
    const first = await versionNow();
    const card = (audience, version) =>
      page.getByRole('region', { name: new RegExp(`${audience}.*version ${version}\\b`, 'i') });
    await sees(card('passengers', first), 'It fails no-sent-claim');
    await sees(card('passengers', first), /^Held$/);
    expect(await card('passengers', first).getByRole('button', { name: 'Approve' }).count()).toBe(0);
    await sees(card('crew', first), 'Waiting for approval');
    await expectAccessible(page);

    await press(card('passengers', first), 'Overrule');
    await page.getByLabel('Reason').fill('The <b>loudspeakers</b> did say so.');
    await press(card('passengers', first), 'Overrule the hold');
    await sees(card('passengers', first), /overruled the hold on .*: The <b>loudspeakers<\/b> did say so\./);
    await sees(card('passengers', first), 'Waiting for approval');
    await sees(card('passengers', first), 'no-sent-claim: failed');
    await expectAccessible(page);

    boasts = false;
    await openTab(page, 'Tasks');
    const { tasks } = await api.read('/incidents/i/state');
    const { title, assignee } = tasks.findLast(({ id }) => id.startsWith('patch-hold'));
    await press(page.getByRole('article', { name: `${title}, ${assignee}` }).last(), 'Blocked');
    await page.getByLabel('What blocks it').fill('No shoring timber.');
    await press(page.getByRole('dialog'), 'Mark as blocked');
    await settled(first + 1);
    await sees(page, 'No shoring timber.');
    await expectAccessible(page);

    await openTab(page, 'Advisories');
    await sees(card('crew', first), /^Stale$/);
    const fresh = card('passengers', first + 1);
    await fresh.getByLabel(/I have checked grounded/).check();
    await press(fresh, 'Approve');
    await sees(fresh, 'It has not been sent');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      fresh.getByRole('link', { name: 'CAP file' }).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(
      /<status>Exercise<\/status>.*There is flooding in the hold/s,
    );
    expect(await api.read('/incidents/i/verification')).toMatchObject({ valid: true });
  });

  test('takes a spoken report once its transcript is confirmed', async () => {
    const heard = await deepgram('Smoke in the machinery space');
    const { api, page } = await openConsole({ env: heard.env, permissions: ['microphone'] });
    await api.start('i', BARGE, {}, { keepOpen: true });
    await page.goto('/incident?id=i&tab=reports');
    await press(page, 'Speak');
    await sees(page, /Recording, [1-9]/);
    await press(page, 'Stop');
    await soon(() => page.getByLabel('What is reported').inputValue()).toBe('Smoke in the machinery space');
    expect([heard.requests[0].body.length > 1_000, (await api.read('/incidents/i/state')).reports]).toEqual([true, []]);
    await press(page, 'Confirm and report');
    await page.getByRole('article', { name: 'Smoke · Engine room' }).waitFor();
  });

  test('talks with the dispatcher, by keyboard and by voice, and gives it a command', async () => {
    const heard = await deepgram('The machinery space');
    const { api, page } = await openConsole({ env: heard.env, permissions: ['microphone'] });
    await api.start('i', BARGE, {}, { keepOpen: true });
    await page.addInitScript(lendVoice);
    await page.goto('/incident?id=i&tab=reports');
    const log = page.getByRole('log', { name: 'Conversation' });
    const say = async (words) => {
      await page.getByLabel('Say to the dispatcher').fill(words);
      await press(page, 'Send');
    };
    await say("No fire, but it's full of <b>smoke</b> down here");
    await sees(log, 'Smoke. Where is it?');
    await press(page, 'Talk');
    await sees(page, /Recording, [1-9]/);
    await press(page, 'Stop');
    await sees(log, 'Is anyone hurt?');
    expect(await page.evaluate('spoken')).toEqual(['local: Smoke, Engine room. Is anyone hurt?']);
    await press(page, 'Yes');
    await sees(log, 'I have: Smoke, Engine room. Somebody is hurt. Shall I file that?');
    await expectAccessible(page);
    expect((await api.read('/incidents/i/state')).reports).toEqual([]);
    await press(page, 'Yes');
    const card = page.getByRole('article', { name: 'Smoke · Engine room' });
    await sees(card, 'Somebody hurt');
    await sees(card, '<b>smoke</b>');

    await say('Please pause the exercise');
    await sees(log, 'Pause the incident');
    await press(page, 'Yes');
    await api.until('/incidents/i', { paused: true });
  });

  test('sends from the form what the form shows', async () => {
    const { api, page } = await openConsole();
    await api.start('i', BARGE, {}, { keepOpen: true });
    await page.goto('/incident?id=i&tab=reports');
    const report = page.getByRole('button', { name: 'Report', exact: true });
    await page.getByLabel('What is reported').fill('No fire in the hold, only smoke');
    await soon(() => page.getByLabel('Kind').inputValue()).toBe('smoke');
    await page.getByLabel('Kind').selectOption('fire');
    await soon(() => page.getByLabel('Claim').inputValue()).toBe('false');
    await report.click();
    const denial = { hazard: 'fire', compartment: 'hold', present: false };
    await api.until('/incidents/i/entries?type=evidence.noted', { entries: [{ data: { evidence: denial } }] });

    await soon(() => page.getByLabel('What is reported').inputValue()).toBe('');
    await page.getByLabel('What is reported').fill('Is the hold on fire?');
    await sees(page, 'Choose what the words have not said');
    expect([await page.getByLabel('Claim').inputValue(), await report.isDisabled()]).toEqual(['', true]);
  });

  test('reads the brief aloud in a voice of this device, and links it to the record', async () => {
    const { api, page } = await openConsole();
    await api.start('i', HOLED, { status: 'closed' });
    await page.addInitScript(lendVoice);
    await page.goto('/incident?id=i&tab=brief');
    await press(page, 'Read aloud');
    expect((await page.evaluate('spoken')).slice(0, 2)).toEqual([
      'local: Situation.',
      'local: This is a simulation: Barge.',
    ]);
    await press(page, 'Stop reading');
    await expectAccessible(page);
    await page.getByRole('listitem').filter({ hasText: 'A breach in hold' }).getByRole('link').click();
    await soon(() => page.url()).toMatch(/tab=timeline&entry=\d+/);
  });

  test('searches memory, and says how', async () => {
    const plain = await openConsole();
    await plain.api.start('i', HOLED, { status: 'closed' });
    await plain.page.goto('/memory');
    await plain.page.getByLabel('Search all incidents').fill('breaches');
    await sees(plain.page, 'Found by words');
    await sees(plain.page, /^Full-text search$/);
    await expectAccessible(plain.page);

    const { page } = await openConsole({ env: { ...plain.api.env, ...(await embeddings()).env } });
    await page.goto('/memory?q=deluge');
    await sees(page, 'Full-text and vector search · tiny');
    await sees(page, 'Found by meaning');
    await page.getByRole('list', { name: 'Memories' }).getByRole('link').first().click();
    await sees(page, 'The incident is closed');
  });
});
