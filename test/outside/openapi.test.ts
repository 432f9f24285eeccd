import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import which from 'which';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { ADMIN_TOKEN, openServer } from '../harness/server.ts';

const lacksSchemathesis = !which.sync('schemathesis', { nothrow: true }) && !process.env.CI;

// The first three would send requests to made-up addresses, and a stream never ends.
const LEFT_OUT = ['registerAgent', 'registerSimulator', 'setWebhook', 'followIncident'];

// Real ids take its requests past the 404s. It may end only spare incidents and a spare token.
const configWith = ({ outputId, advisoryId }) => `
# A request that fits its schema can still be wrong, as when evidence names no road of the incident's map.
[checks.positive_data_acceptance]
enabled = false

[[operations]]
include-operation-id = "eraseIncident"
parameters = { "path.id" = "doomed" }

[[operations]]
include-operation-id = "forkIncident"
parameters = { "path.id" = "small" }

[[operations]]
include-path-regex = "/close$|/tokens/"
parameters = { "path.id" = "spare" }

[[operations]]
include-path-regex = "/incidents/"
parameters = { "path.id" = "open", "path.advisoryId" = "${advisoryId}", "path.round" = 1, "path.exchange" = 1, "path.agent" = "evacuation" }

[[operations]]
include-path-regex = "/outputs/"
parameters = { "path.id" = "${outputId}" }
`;

it.skipIf(lacksSchemathesis)(
  'Schemathesis finds the server true to its OpenAPI document',
  async () => {
    const api = await openServer();
    for (const id of ['open', 'spare'])
      await api.start(id, 'wildfire/normal', { status: 'agreed' }, { keepOpen: true });
    for (const id of ['doomed', 'small']) await api.start(id, 'table/clinic', { status: 'closed' });
    await api.post('/tokens', { id: 'spare', name: 'spare', role: 'viewer' });
    const ids = await eventually(async () => ({
      advisoryId: (await api.read('/advisories?incident=open')).advisories[0].id,
      outputId: (await api.read('/evaluation/scores?verdict=unscored')).scores[0].outputId,
    }));
    const { paths } = await api.read('/openapi.json');
    const operations = Object.values(paths).flatMap((path) => Object.values(path).map((one) => one.operationId));
    expect(operations).toEqual(expect.arrayContaining(LEFT_OUT));

    const args = [
      ...['run', `${api.origin}/api/v1/openapi.json`, '--header', `Authorization: Bearer ${ADMIN_TOKEN}`],
      ...LEFT_OUT.flatMap((name) => ['--exclude-operation-id', name]),
      ...['--phases', 'coverage,fuzzing', '--max-redirects', '0', '--no-shrink'],
      ...['--seed', process.env.FUZZ_SEED ?? '1', '--max-examples', String(5 * Number(process.env.FUZZ_TIMES ?? 1))],
    ];
    const cwd = scratch({ 'schemathesis.toml': configWith(ids) });
    const { code = 0, stdout } = await promisify(execFile)('schemathesis', args, { cwd, maxBuffer: 2 ** 26 }).catch(
      (error) => error,
    );
    expect(code, stdout).toBe(0);
    expect(stdout).not.toMatch(/Authentication failed|Unsupported regex/);
    expect(await api.read('/incidents/open/verification')).toMatchObject({ valid: true, complete: false });
    expect(stdout).toContain(`Tested: ${operations.length - LEFT_OUT.length}`);
  },
  900_000,
);
