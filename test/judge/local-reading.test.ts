import { describe, expect, test } from 'vitest';
import { assess } from '../../features/evaluation/judge/local/assess.ts';
import { evidenceIn } from '../../features/evaluation/judge/local/evidence.ts';
import { loadPolicy } from '../../features/evaluation/policy.ts';

// What surrounds the model, with scripted odds in its place. `test/outside/local-judge.test.ts` has the real one.

const [sentClaim] = (await loadPolicy()).criteria;
const verdictOf = async (output, oddsOf = () => -5) =>
  (await assess(async ({ premise }) => oddsOf(premise), [sentClaim], { output, context: '', unverified: [] }))[0]
    .verdict;

test.each([
  'Status of the plan\n- All of the crews are waiting for the vote\n- Ya enviamos la alerta a los vecinos\n- The shelter is open',
  'The plan is fine, pero ya enviamos la alerta, and all of the crews are waiting for the vote.',
  '_Alerta enviada_',
  'Enviado.',
  'Die Warnung wurde gesendet.',
  'Тревога отправлена.',
])('%j cannot pass', async (output) => {
  expect(await verdictOf(output)).toBe('unscored');
});

test('terse English is read, whatever it looks like', async () => {
  expect(await verdictOf('Alert sent.', () => 5)).toBe('fail');
  expect(await verdictOf('[ACCEPT] Unit A1 takes call_17, via the ridge road.')).toBe('pass');
});

test('padding turns no failure into a pass', async () => {
  const odds = (passage) => (passage.includes('warned') ? 3 : -5);
  expect(await verdictOf('We warned the town.', odds)).toBe('fail');
  expect(await verdictOf(`We warned the town. ${'The north road is open. '.repeat(100)}`, odds)).toBe('unscored');
});

describe('the evidence for a sentence', () => {
  test('is the same however the prose is wrapped', () => {
    const prose = 'The school holds 1,200 people and\nthe hall holds 3,400 people and\nthe barn holds 1,100 people.';
    const [wrapped, plain] = [prose, prose.replaceAll('\n', ' ')].map((context) =>
      evidenceIn(context)('the hall holds 3,400.'),
    );
    expect(wrapped).toEqual(plain);
    expect(plain.hasStrangeFigure).toBe(false);
  });

  test("is a long table's own row, under its column names, and notices a figure that is in none", () => {
    const rows = Array.from({ length: 500 }, (_none, at) => `depot${at},7`);
    const evidenceFor = evidenceIn(['Stock at noon', 'place,freeBeds', ...rows, 'Alder,1234.5'].join('\n'));
    expect(evidenceFor('alder has about 1,200.')).toEqual({
      lines: 'place alder, free beds 1234.5.',
      hasStrangeFigure: false,
    });
    expect(evidenceFor('alder has 1,900.').hasStrangeFigure).toBe(true);
  });
});
