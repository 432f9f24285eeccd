import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { negotiateEach, summarise } from '../../bench/tables/results.ts';
import { inThrees, wholeTables } from '../../bench/tables/sets.ts';
import { allPrivate } from '../../domains/table/generate.ts';
import { muster } from '../harness/command.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';

describe.skipIf(lacksPublicData)('the domains of ANAC 2015', () => {
  it('all load as they are, and end in the fairest deal', async () => {
    const tables = await wholeTables(publicData('anac'));
    expect(tables).toHaveLength(readdirSync(publicData('anac')).length);
    expect(summarise(await negotiateEach(tables))).toMatchObject({ nashShare: 1, dominated: 0, agreed: 1 });
  });

  it('end near it when three parties keep their scores private', async () => {
    const tables = inThrees(await wholeTables(publicData('anac'))).map(allPrivate);
    expect(summarise(await negotiateEach(tables)).nashShare).toBeGreaterThanOrEqual(0.92);
  });

  it('run from the command line with their integer issues, and the record verifies', async () => {
    const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') };
    const record = join(env.MUSTER_DATA, 'record.jsonl');
    const subject = [
      publicData('anac', 'group9-killer_robot'),
      '--json',
      '--parties',
      'KillerRobot_util1.xml,killerrobot_util4,KillerRobot_util2',
    ];
    const { fairest, deals } = JSON.parse((await muster(['analyze', ...subject])).stdout);
    const { plan, outcome } = JSON.parse((await muster(['run', ...subject, '--record', record], env)).stdout);

    expect([deals, plan.choices, outcome.scores]).toEqual([240_000, fairest.choices, fairest.scores]);
    expect(plan.choices).toContainEqual({ issue: 'Height (m)', option: expect.stringMatching(/^\d+$/) });
    expect(JSON.parse((await muster(['verify', record, '--json'])).stdout)).toMatchObject({
      valid: true,
      forecasts: 'reproduced',
    });
  });
});
