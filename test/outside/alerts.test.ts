import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import which from 'which';
import { parse, stringify } from 'yaml';
import { openArchive } from '../../features/index.ts';
import { packagePath } from '../../files/package-path.ts';
import { scrapeMetrics } from '../../service/process/metrics.ts';
import { observed } from '../../store/counters.ts';
import { scratch } from '../harness/files.ts';

const lacksPromtool = !which.sync('promtool', { nothrow: true }) && !process.env.CI;
const promtool = (args, input = '') => execFileSync('promtool', args, { input, encoding: 'utf8', stdio: 'pipe' });
const shipped = (file) => readFileSync(packagePath(file), 'utf8');

describe.skipIf(lacksPromtool)('promtool', () => {
  it('finds that each alert fires when it should, and only then', () => {
    expect(promtool(['test', 'rules', packagePath('otel', 'alerts.test.yaml')])).toContain('SUCCESS');
  });

  it("parses each of the dashboard's queries", () => {
    const queries = JSON.parse(shipped('otel/dashboard.json')).panels.flatMap(({ targets }) => targets);
    const rules = queries.map(({ expr }, n) => ({
      record: `query_${n}`,
      expr: expr.replaceAll('$__rate_interval', '5m'),
    }));
    const folder = scratch({ 'rules.yaml': stringify({ groups: [{ name: 'dashboard', rules }] }) });
    expect(promtool(['check', 'rules', join(folder, 'rules.yaml')])).toContain(`SUCCESS: ${rules.length} rules`);
  });

  it('finds nothing wrong with the text of the metrics', async () => {
    const archive = await openArchive({ MUSTER_DATA: scratch() });
    onTestFinished(() => archive.store.close());
    await archive.store.counters.add([
      { name: 'muster_tokens_total', labels: { model: 'claude-haiku "x"\n', type: 'input' }, value: 5 },
      ...observed('muster_round_duration_seconds', { outcome: 'committed' }, 3),
    ]);
    expect(promtool(['check', 'metrics'], (await scrapeMetrics(archive)).text)).toBe('');
  });
});

it('has a test and a runbook entry for each alert', () => {
  const rules = parse(shipped('otel/alerts.yaml')).groups[0].rules.filter(({ alert }) => alert);
  expect(shipped('docs/runbook.md').match(/(?<=^## ).*/gm)).toEqual(rules.map(({ alert }) => alert));
  for (const { alert, annotations } of rules) {
    expect(shipped('otel/alerts.test.yaml')).toContain(`alertname="${alert}"`);
    expect(annotations.runbook).toBe(`docs/runbook.md#${alert.toLowerCase()}`);
  }
});
