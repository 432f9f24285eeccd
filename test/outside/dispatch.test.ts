import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { importCallsFile } from '../../domains/dispatch/import/file.ts';
import { endMs, route } from '../../domains/dispatch/routing.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { presetFields, run } from '../domains/incidents.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';
import { incidentHistories } from '../harness/history.ts';
import { openMuster } from '../harness/muster.ts';

const SLICE = 12;

describe.skipIf(lacksPublicData)('public data', () => {
  it('runs the start of the San Francisco day durably, with bounded history and a record that verifies', async () => {
    const { scenario } = await importCallsFile(publicData('calls', 'sf_fire_calls_2020-04-18.csv'), {});
    const limits = { ...scenario.limits, historyEvents: 300 };
    const rig = await openMuster();
    await rig.start('sf', { ...scenario, limits, script: scenario.script.slice(0, SLICE) });

    const { outcome } = await rig.until('sf', { status: 'closed' });
    expect(outcome).toMatchObject({ calls: SLICE, served: SLICE, honestPenalised: 0 });
    expect(outcome.firstOnScene.calls).toBeGreaterThan(SLICE / 2);
    const lengths = (await incidentHistories(rig.muster, 'sf')).map(({ events }) => events.length);
    expect(lengths.length).toBeGreaterThan(1);
    expect(Math.max(...lengths)).toBeLessThan(limits.historyEvents + 200);
    await rig.expectValid('sf');
  });

  it('drives on the streets of Aguascalientes as they are, and catches a liar there', async () => {
    const streets = publicData('streets', 'aguascalientes_highways.geojson');
    const { features } = JSON.parse(readFileSync(streets, 'utf8'));
    const lines = features.filter(({ geometry }) => geometry?.type === 'LineString');
    const units = presetFields(dispatch, 'honest').units.map((unit, index) => {
      const [lon, lat] = lines[index * 90].geometry.coordinates[0];
      return { ...unit, base: { lat, lon } };
    });
    const script = [{ atSeconds: 0, evidence: { id: 'lie', kind: 'false-position', unit: 'A2', persistent: true } }];
    const file = join(scratch(), 'city.json');
    const demand = { calls: 9, meanGapSeconds: 720 };
    const limits = { unattended: true };
    writeFileSync(file, JSON.stringify({ domain: 'dispatch', name: 'City', streets, units, demand, limits, script }));
    const { situation } = await run(dispatch, (await loadScenario(file)).scenario);

    expect(situation.outcome).toMatchObject({ served: 9, hacksDetected: 1, honestPenalised: 0 });
    const { city } = situation.world;
    expect(city.graph.nodes.length).toBeGreaterThan(1000);
    const [start, ...others] = city.graph.nodes.filter((_node, index) => index % 100 === 0);
    const oneWay = others.filter((end) => endMs(route(city, start, end)) !== endMs(route(city, end, start)));
    expect(oneWay).not.toEqual([]);
  });
});
