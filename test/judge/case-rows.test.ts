import { expect, it } from 'vitest';
import { rowsOf } from '../../features/evaluation/cases/rows.ts';

it.each([
  ['c.csv', `id,output\n${'a,b\n'.repeat(50_001)}c,"never closed`],
  ['c.jsonl', `{ broken\n${'{}\n'.repeat(50_000)}`],
])('%s is refused for its length before it is all parsed', (file, text) => {
  expect(() => rowsOf(text, file)).toThrow(`${file}: has more than the limit of 50000`);
});

it('a case keeps text of several lines that looks like rows', () => {
  const output = 'Leave now,\nby car, or on foot';
  expect(rowsOf(`id,output\na,"${output}"`, 'c.csv')[0].fields).toContainEqual(['output', output]);
});
