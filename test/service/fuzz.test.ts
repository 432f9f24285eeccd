import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { verifyRecord } from '../../features/records.ts';
import { parseDocument } from '../../files/document.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { presetFile, presetNames } from '../../service/scenario/presets.ts';
import { validateScenario } from '../../service/scenario/validate.ts';
import { scratch } from '../harness/files.ts';
import { anyChange, CRASH, changed, edited, edits, readOrRefused, runs, syntax } from '../harness/fuzz.ts';
import { rechain } from '../protocol/forgery.ts';

const PRESETS = await Promise.all(
  (await presetNames()).map(async (name) => ({ name, file: await presetFile(name), ...(await loadScenario(name)) })),
);
const ONE_OF_EACH = BUILT_IN_DOMAINS.map(({ id }) => [
  id,
  PRESETS.find(({ domain, scenario }) => domain.id === id && scenario.script.length > 0) ??
    PRESETS.find(({ domain }) => domain.id === id),
]);

/** A scenario that is taken must also open. One that is not gets a refusal that names its file. */
async function expectScenarioOrRefusal(file, load) {
  const loaded = await readOrRefused(file, load);
  if (loaded) expect(new InProcessIncident(loaded).situation.head.stateVersion).toBe(1);
}

const expectOfText = (text) =>
  expectScenarioOrRefusal('s.yaml', () => validateScenario(parseDocument(text, 's.yaml'), BUILT_IN_DOMAINS));

describe('a scenario is loaded or clearly refused', () => {
  it('whatever the text', async () => {
    const soup = fc.array(fc.constantFrom(...syntax, ' ', 'a', 'domain: table\n')).map((parts) => parts.join(''));
    await fc.assert(fc.asyncProperty(fc.oneof(soup, fc.string({ unit: 'binary' })), expectOfText), runs(300));
  });

  it.each(ONE_OF_EACH)('after any slip of the hand in a file of %s', async (_id, { file }) => {
    const text = readFileSync(file, 'utf8');
    await fc.assert(
      fc.asyncProperty(edits, (changes) => expectOfText(edited(text, changes))),
      runs(40),
    );
  });

  it.each(ONE_OF_EACH)('with any value in any field of %s', async (_id, { scenario }) => {
    const holds = (change) =>
      expectScenarioOrRefusal('s.yaml', () =>
        validateScenario({ value: changed(scenario, change), locate: () => 's.yaml' }, BUILT_IN_DOMAINS),
      );
    await fc.assert(fc.asyncProperty(anyChange, holds), runs(100));
  });

  it('after any slip of the hand in a game folder', async () => {
    const game = {
      'game/config.txt': 'The Port,port,p1,greedy,none\nThe City,city,p2,cooperative,none',
      'game/scores_files/port.txt': '10, 0\n5, 15, 25\n20',
      'game/scores_files/city.txt': '0, 10\n25, 15, 5\n20',
    };
    const holds = (name, changes) => {
      const folder = join(scratch({ ...game, [name]: edited(game[name], changes) }), 'game');
      return expectScenarioOrRefusal(folder, () => loadScenario(folder));
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.keys(game)), edits, holds), runs(60));
  });
});

// The forger makes a service key of their own, so that the chain holds and the change reaches the simulator.
describe('a forged record is passed or clearly failed', () => {
  const { service } = deriveKeyring('forger');

  it.each(ONE_OF_EACH)('with any value in any field of %s', async (_id, { domain, scenario }) => {
    const short = { ...scenario, limits: { ...scenario.limits, rounds: 2, exchanges: 2, unattended: false } };
    const { entries } = await new InProcessIncident({ domain, scenario: short }).run();
    const data = structuredClone(entries.map((entry) => entry.data));
    data[0].serviceKey = service.publicKey;
    const verifyWith = (changedData) => {
      const forged = entries.map((entry, index) => ({ ...entry, data: changedData[index] }));
      const seal = { ...entries.at(-1), type: 'record.sealed', round: null, data: {} };
      return verifyRecord(rechain([...forged, seal], service), { domains: BUILT_IN_DOMAINS });
    };
    expect(verifyWith(data)).toMatchObject({ error: null, forecasts: 'reproduced' });

    const holds = (change) => expect(verifyWith(changed(data, change)).error?.problem ?? '').not.toMatch(CRASH);
    fc.assert(
      fc.property(anyChange, (change) => void holds(change)),
      runs(30),
    );
  });
});
