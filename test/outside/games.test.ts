import { join } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { muster } from '../harness/command.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';

describe.skipIf(lacksPublicData).each([
  ['base', { deals: 720, passing: 55, unanimous: 12 }],
  ['game1', { deals: 720, passing: 57, unanimous: 21 }],
])('the published game %s', (name, counts) => {
  it('has the published counts', async () => {
    expect(JSON.parse((await muster(['analyze', publicData('games', name), '--json'])).stdout)).toMatchObject(counts);
  });

  it('ends in a passing deal, and a record that verifies', async () => {
    const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') };
    const record = join(env.MUSTER_DATA, 'record.jsonl');
    const run = await muster(['run', publicData('games', name), '--json', '--record', record], env);

    expect(JSON.parse(run.stdout)).toMatchObject({
      status: 'closed',
      rounds: [{ outcome: 'committed' }],
      outcome: { passes: true },
    });
    expect(JSON.parse((await muster(['verify', record, '--json'])).stdout)).toMatchObject({
      valid: true,
      forecasts: 'reproduced',
    });
  });
});
