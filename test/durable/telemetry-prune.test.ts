import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { exportRecord } from '../../service/incidents/export.ts';
import { prune } from '../../service/incidents/prune.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { muster } from '../harness/command.ts';
import { scrape } from '../harness/metrics.ts';
import { openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';

it('prunes old spans and transcripts, and spares records, totals, open incidents and held rounds', async () => {
  const rig = await openMuster();
  const { store, telemetry } = rig.muster;
  const script = [{ after: { round: 1, exchange: 1 }, evidence: budgetNeeds('e', 44) }];
  await rig.start('closed', { ...CLINIC, script });
  await rig.start('open', CLINIC, { keepOpen: true });
  await incidentWorkflow(rig.muster, 'closed').result();
  await rig.until('open', { status: 'agreed' });
  await Promise.all([rig.judged('closed'), rig.judged('open')]);
  await rig.stopWorker();
  await telemetry.flush();
  await store.spans.hold('cases', 'closed', 1);

  const spansOf = async (incidentId, round) => (await store.spans.list({ incidentId, round })).spans;
  const stepsOf = (incidentId, round) => store.steps.finished({ incidentId, round, exchange: 1 });
  const spared = async () => ({
    record: (await text(exportRecord(rig.muster, 'closed')))
      .split('\n')
      .filter((line) => !line.includes('record.sealed')),
    summary: await summarise(rig.muster, 'closed'),
    totals: Object.entries(await scrape(rig.muster)).filter(([name]) => name.includes('_total')),
    spans: [await spansOf('open'), await spansOf('closed', 1)],
    steps: [await stepsOf('open', 1), await stepsOf('closed', 1)],
  });
  const before = await spared();
  const all = await spansOf('closed');
  const going = { incidents: 1, spans: all.length - before.spans[1].length };

  expect(await prune(rig.muster, 1, false)).toMatchObject({ incidents: 0, spans: 0, steps: 0 });
  const dry = await muster(['prune', '--older-than', '0', '--dry-run', '--json'], rig.env);
  expect(JSON.parse(dry.stdout)).toMatchObject({ dryRun: true, ...going });
  expect(await spansOf('closed')).toEqual(all);
  expect(JSON.stringify(await stepsOf('closed', 2))).toContain('signature');

  expect(await prune(rig.muster, 0, false)).toMatchObject({ ...going, steps: JSON.parse(dry.stdout).steps });
  expect(await spansOf('closed')).toEqual(before.spans[1]);
  expect(JSON.stringify(await stepsOf('closed', 2))).not.toContain('signature');
  expect(await spared()).toEqual(before);
  await rig.expectValid('closed');
  expect(await prune(rig.muster, 0, false)).toMatchObject({ incidents: 0 });

  await store.spans.release('cases');
  await prune(rig.muster, 0, false);
  expect(await spansOf('closed')).toEqual([]);
});
