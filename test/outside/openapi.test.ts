import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import which from 'which';
import { scratch } from '../harness/files.ts';
import { ADMIN_TOKEN, openServer } from '../harness/server.ts';

const lacksSchemathesis = !which.sync('schemathesis', { nothrow: true }) && !process.env.CI;

// The first three would send requests to made-up addresses, and a stream never ends.
const LEFT_OUT = ['registerAgent', 'registerSimulator', 'setWebhook', 'followIncident'];

const CONFIG = `
# A request that fits its schema can still be wrong for the incident, as when evidence names no road of its map.
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "404", "409", "422", "429", "503"]

[[operations]]
include-path-regex = "/incidents/"
parameters = { "path.id" = "open" }
`;

it.skipIf(lacksSchemathesis)(
  'Schemathesis finds the server true to its OpenAPI document',
  async () => {
    const api = await openServer();
    await api.start('open', 'wildfire/normal', { status: 'agreed' }, { keepOpen: true });
    const { paths } = await api.read('/openapi.json');
    const operations = Object.values(paths).flatMap((path) => Object.values(path).map((one) => one.operationId));
    expect(operations).toEqual(expect.arrayContaining(LEFT_OUT));

    const args = [
      ...['run', `${api.origin}/api/v1/openapi.json`, '--header', `Authorization: Bearer ${ADMIN_TOKEN}`],
      ...LEFT_OUT.flatMap((name) => ['--exclude-operation-id', name]),
      ...['--checks', 'all', '--phases', 'coverage,fuzzing', '--max-redirects', '0', '--no-shrink'],
      ...['--seed', process.env.FUZZ_SEED ?? '1', '--max-examples', String(10 * Number(process.env.FUZZ_TIMES ?? 1))],
    ];
    const cwd = scratch({ 'schemathesis.toml': CONFIG });
    const { code = 0, stdout } = await promisify(execFile)('schemathesis', args, { cwd, maxBuffer: 2 ** 26 }).catch(
      (error) => error,
    );
    expect(code, stdout).toBe(0);
    expect(stdout).toContain(`Tested: ${operations.length - LEFT_OUT.length}`);
  },
  900_000,
);
