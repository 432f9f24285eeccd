import { expect, it } from 'vitest';
import { priceOf, readPrices } from '../../features/health/prices.ts';
import { readSettings } from '../../features/index.ts';
import { scratch } from '../harness/files.ts';

it.each([
  ['claude-sonnet-5-6', [2, 10]],
  ['claude-haiku-5-5', [0.1, 0.5]],
  ['claude-haiku-4-5-20251001', [1, 5]],
  ['claude-opus-5-6', [4, 20]],
  ['SmolLM2-360M-Instruct', [null, null]],
])('a million tokens of %s have the price of their own generation, or none', async (model, dollars) => {
  const prices = await readPrices(readSettings({ MUSTER_DATA: scratch() }));
  expect(['input', 'output'].map((type) => priceOf(prices, model, type))).toEqual(
    dollars.map((price) => price && price / 1e6),
  );
});
