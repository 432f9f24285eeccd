import { describe, expect, test } from 'vitest';
import { muster } from '../harness/command.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';
import { judgeBy } from '../harness/judge.ts';
import { modelServer } from '../harness/model-server.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { reviewSuite } from '../judge/review-suite.ts';

describe.skipIf(lacksPostgres)('on PostgreSQL', () => {
  const postgres = usePostgres();
  reviewSuite(async () => ({ MUSTER_DATABASE_URL: await postgres.emptyDatabase() }));
});

test.skipIf(lacksPublicData)("D2T-Eval's crowd-labelled cases run as they are, under either judge", async () => {
  const model = await modelServer((body) => judgeBy({}, body));
  const env = { MUSTER_DATA: scratch(), ...model.env };
  const grounded = async (judge) => {
    const { stdout } = await muster(['eval', publicData('judge', 'grounded.jsonl'), '--judge', judge, '--json'], env);
    return JSON.parse(stdout).criteria.find(({ criterion }) => criterion === 'grounded').agreement;
  };
  expect(await grounded('rules')).toMatchObject({ labelled: 100, unscored: 100, balancedAccuracy: null });
  // The stand-in passes everything, and must come out as chance.
  expect(await grounded('claude')).toMatchObject({ labelled: 100, unscored: 0, balancedAccuracy: { value: 0.5 } });
});
