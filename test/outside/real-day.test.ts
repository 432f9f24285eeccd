import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { launch, muster } from '../harness/command.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';

const PATIENCE_MS = 900_000;

it.skipIf(lacksPublicData)(
  "ends San Francisco's day as an undisturbed run does, though Temporal's database is deleted",
  { timeout: PATIENCE_MS },
  async () => {
    const folder = scratch();
    const env = { MUSTER_DATA: join(folder, 'data') };
    await muster(
      ['import', 'calls', publicData('calls', 'sf_fire_calls_2020-04-18.csv'), '--out', 'sf.yaml'],
      env,
      folder,
    );
    const args = ['run', 'sf.yaml', '--id', 'sf', '--record', 'sf.jsonl'];
    const first = launch(args, env, folder);
    await vi.waitFor(() => expect(first.stdout).toContain('Round 200 '), { timeout: PATIENCE_MS, interval: 100 });
    first.child.kill('SIGKILL');
    await first.done;
    for (const name of readdirSync(env.MUSTER_DATA).filter((one) => one.startsWith('temporal.db')))
      rmSync(join(env.MUSTER_DATA, name), { force: true });

    const { code, stdout } = await muster([...args, '--json'], env, folder);
    const undisturbed = await new InProcessIncident(await loadScenario(join(folder, 'sf.yaml'))).run();
    expect(undisturbed.situation.outcome).toMatchObject({ calls: 340 });
    expect([code, JSON.parse(stdout).outcome]).toEqual([0, undisturbed.situation.outcome]);
    const verified = await muster(['verify', 'sf.jsonl', '--json'], env, folder);
    expect(JSON.parse(verified.stdout)).toMatchObject({ valid: true, complete: true, forecasts: 'reproduced' });
  },
);
