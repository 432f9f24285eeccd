import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';

it('goes on with an open incident from a copy of a data folder that was at rest', async () => {
  const [live, restored] = [{ MUSTER_DATA: scratch() }, { MUSTER_DATA: scratch() }];
  const record = join(restored.MUSTER_DATA, 'record.jsonl');
  await muster(['run', 'table/deadlock', '--id', 'wings'], live);
  cpSync(live.MUSTER_DATA, restored.MUSTER_DATA, { recursive: true });

  const decided = await muster(
    ['decide', 'wings', '--choose', 'hold', '--reason', 'Wait.', '--json', '--record', record],
    restored,
  );
  expect(JSON.parse(decided.stdout)).toMatchObject({ status: 'closed', rounds: [{ outcome: 'escalated' }] });
  const keys = join(scratch({ 'keys.json': (await muster(['keys'], live)).stdout }), 'keys.json');
  expect((await muster(['verify', record, '--keys', keys])).code).toBe(0);
});
