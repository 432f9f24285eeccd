import { describe, expect, it } from 'vitest';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { importCallsFile } from '../../domains/dispatch/import/file.ts';
import { runNegotiated } from '../../features/compare/negotiated.ts';
import { lacksPublicData, publicData } from '../harness/files.ts';

const imported = (name) => importCallsFile(publicData('calls', name), {});

describe.skipIf(lacksPublicData)("cities' own exports, with no flags", () => {
  it('San Francisco has a row for each unit, and real response times', async () => {
    const { scenario, ...report } = await imported('sf_fire_calls_2020-04-18.csv');
    expect(report).toMatchObject({ calls: 340, units: 134, skipped: [] });
    // The file's first row: received at 9:51:59 PM, on scene at 10:02:24 and away at 10:18:02.
    const { script } = dispatch.scenarioSchema.parse(scenario);
    expect(script.find(({ evidence }) => evidence.id === '201093284').evidence).toMatchObject({
      ...{ needs: ['ambulance'], at: { lat: 37.781146, lon: -122.409026 } },
      ...{ recordedResponseSeconds: 625, sceneSeconds: 938 },
    });
  });

  it('Seattle has repeated rows, calls without a number and no units, and its oldest year runs', async () => {
    const { scenario, calls, skipped } = await imported('seattle_fire_911_mva_sample.csv');
    expect([calls, skipped.length]).toEqual([328 + 13, 523 - 328 - 13]);
    expect(skipped.filter(({ reason }) => !reason.startsWith('repeats the call of line'))).toEqual([]);

    const oldest = dispatch.scenarioSchema.parse({ ...scenario, script: scenario.script.slice(0, 20) });
    const { situation } = await runNegotiated({ domain: dispatch, scenario: oldest, seed: 1 });
    expect(situation.outcome).toMatchObject({ calls: 20, served: 20 });
  });
});
