import { chromium, type Page } from 'playwright-core';
import which from 'which';
import type { Entry } from '../protocol/record/entry.ts';
import { judge, median, note } from './rig/figures.ts';
import { LONG_ENTRIES, negotiate, serve, TOKEN } from './rig/stores.ts';

// What an operator does on an incident of 20,000 entries, beside the same on a small one. It needs the built console.

const TARGET_RATIO = 1.5;
/** It ends with the round that passes this, at about 48 entries. */
const SHORT_ENTRIES = 40;
const SAMPLES = 7;

const row = (page: Page, seq: number): Promise<void> =>
  page.getByRole('article', { name: `Entry ${seq}`, exact: true }).waitFor();

/** In order, on one page. `place` is an entry that differs in each sample, so that the server has not cached it. */
const ACTIONS: Record<string, (page: Page, at: { last: number; place: number }) => Promise<void>> = {
  async 'open the timeline'(page, { last }) {
    await page.goto('/incident?id=subject&tab=timeline');
    await row(page, last);
  },
  async 'move the slider'(page, { place }) {
    await page.getByRole('slider').fill(String(place));
    await row(page, place);
  },
  async 'filter by type'(page) {
    await page.getByLabel('Filter by type').selectOption('Proposals');
    await page.getByText('End of exchange').first().waitFor({ state: 'detached' });
    await page.getByRole('article').first().waitFor();
  },
  async 'open the proposals'(page) {
    await page.getByRole('button', { name: 'Proposals', exact: true }).click();
    await page.getByText('Proposed by').first().waitFor();
  },
};

type Side = Awaited<ReturnType<typeof serve>>;
type Cost = { action: string; side: Side; busyMs: number; waitMs: number };

const browser = await chromium.launch({ executablePath: which.sync('chromium') });

async function measure(side: Side, record: readonly Entry[], sample: number): Promise<Cost[]> {
  const context = await browser.newContext({ baseURL: side.origin, viewport: { width: 1440, height: 900 } });
  context.setDefaultTimeout(120_000);
  await context.request.post('/api/v1/session', { headers: { Authorization: `Bearer ${TOKEN}` } });
  const page = await context.newPage();
  await page.goto('/icon.svg');
  const tools = await context.newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async (): Promise<number> =>
    1_000 *
    ((await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime')?.value ?? 0);

  // At the end of an exchange, the round has proposals to show.
  const from = side.entries * (0.3 + (0.5 * sample) / SAMPLES);
  const place = record.find(({ seq, type }) => seq >= from && type === 'exchange.ended')?.seq ?? 1;
  const costs: Cost[] = [];
  for (const [action, act] of Object.entries(ACTIONS)) {
    const [busyBefore, start] = [await busyMs(), performance.now()];
    await act(page, { last: side.entries, place });
    costs.push({ action, side, waitMs: performance.now() - start, busyMs: (await busyMs()) - busyBefore });
  }
  await context.close();
  return costs;
}

const [small, large] = [await negotiate(SHORT_ENTRIES), await negotiate(LONG_ENTRIES)];
const short = await serve(1, small, small);
const long = await serve(1, small, large);
try {
  note(`An incident of ${short.entries} entries, against one of ${long.entries}. Medians of ${SAMPLES}.`);
  const costs: Cost[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    costs.push(...(await measure(short, small.entries, sample)), ...(await measure(long, large.entries, sample)));
  }
  for (const action of Object.keys(ACTIONS)) {
    const compare = (figure: 'busyMs' | 'waitMs'): [ratio: number, text: string] => {
      const [a = 0, b = 0] = [short, long].map((side) =>
        median(costs.filter((cost) => cost.action === action && cost.side === side).map((cost) => cost[figure])),
      );
      return [b / a, `${a.toFixed(0)} ms, ${b.toFixed(0)} ms, ${(b / a).toFixed(2)} times`];
    };
    const [[ratio, busy], [, wait]] = [compare('busyMs'), compare('waitMs')];
    judge(
      ratio <= TARGET_RATIO,
      `${action}: the page's CPU ${busy} (target: at most ${TARGET_RATIO}); until shown ${wait}`,
    );
  }
} finally {
  await Promise.all([browser.close(), short.close(), long.close()]);
}
