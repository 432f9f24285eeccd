import { describe, expect, test } from 'vitest';
import { readTraceFile } from '../../features/evaluation/traces/select.ts';
import { lacksPublicData, publicData } from '../harness/files.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { receiverSuite } from '../traces/receiver-suite.ts';

describe.skipIf(lacksPostgres)("other applications' spans on PostgreSQL", () => {
  const postgres = usePostgres();
  receiverSuite(async () => ({ MUSTER_DATABASE_URL: await postgres.emptyDatabase() }));
});

test.skipIf(lacksPublicData)(
  "a LangChain application's real trace gives its one answer, with the documents",
  async () => {
    const { outputs, ignored } = await readTraceFile(publicData('traces', 'rag_earnings_agent.json'));
    expect(ignored).toEqual([]);
    expect(outputs).toMatchObject([
      {
        name: '19c9ad380e6da405',
        span: { traceId: 'b47d761fe79be88aee41342cdd527268', model: 'gpt-3.5-turbo' },
        subject: {
          output: expect.stringMatching(/^Meta .* \$40\.1 billion\.$/),
          context: expect.stringMatching(/^User:\n.*\n- Revenue: \$40\.1 billion.*Question: /s),
        },
      },
    ]);
  },
);
