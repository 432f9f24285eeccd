import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rulesAgent } from '../../../agents/rules/agent.ts';
import { neverConceding } from '../../../bench/tables/opponents.ts';
import { table } from '../../../domains/table/domain.ts';
import { allPrivate, generateTable } from '../../../domains/table/generate.ts';
import { dataOf, messagesOf, run } from '../incidents.ts';
import { beats, everyDeal, games, price } from './games.ts';

const dealOf = (incident) => dataOf(incident, 'plan.committed')[0]?.plan.choices.map(({ option }) => option) ?? null;

const crane = (fields = {}) =>
  table.scenarioSchema.parse({
    domain: 'table',
    name: 'A crane',
    issues: [{ id: 'crane', options: ['mine', 'shared', 'yours'] }],
    parties: [
      { id: 'me', threshold: 0, scores: { crane: [90, 70, 10] } },
      { id: 'you', threshold: 0, scores: { crane: [10, 70, 90] } },
    ],
    ...fields,
  });

/** Worked out from the scenario alone. */
function nashShareOf(game, options) {
  const productOf = ({ totals }) =>
    totals.reduce((product, total, at) => product * (total - game.parties[at].threshold), 1);
  const passing = everyDeal(game).filter(({ passes }) => passes);
  const own = passing.find((deal) => String(deal.options) === String(options));
  return own ? productOf(own) / Math.max(...passing.map(productOf)) : 0;
}

test.each([
  ['open', (game) => game],
  ['private', allPrivate],
])('%s parties share the crane, whichever is listed first', async (_name, alter) => {
  const game = alter(crane());
  expect(dealOf(await run(table, game))).toEqual(['shared']);
  expect(dealOf(await run(table, { ...game, parties: game.parties.toReversed() }))).toEqual(['shared']);
});

test('default parties reach the best Nash product, the widest support, and no dominated deal', async () => {
  const property = fc.asyncProperty(games, async (game) => {
    const [options, deals] = [dealOf(await run(table, game)), everyDeal(game)];
    fc.pre(options !== null);
    const own = deals.find((deal) => String(deal.options) === String(options));
    expect(deals.filter((other) => beats(other, own))).toEqual([]);
    expect(own.unanimous).toBe(deals.some(({ unanimous }) => unanimous));
    const share = nashShareOf(game, options);
    if (game.rule === 'unanimous' && !Number.isNaN(share)) expect(share).toBeCloseTo(1, 9);
  });
  await fc.assert(property, { seed: 3, numRuns: 80 });
});

test('neither the order of the parties nor their names change the deal, or the options for a person', async () => {
  const cases = games.chain((game) => {
    const places = [...game.parties.keys()];
    return fc.tuple(fc.constant(game), fc.shuffledSubarray(places, { minLength: places.length }), fc.subarray(places));
  });
  const resultOf = (incident) => [
    dealOf(incident),
    dataOf(incident, 'escalation.raised')[0]?.options.map(({ plan }) => plan),
  ];
  const property = fc.asyncProperty(cases, async ([drawn, order, secretive]) => {
    const game = {
      ...drawn,
      parties: drawn.parties.map((party, at) => ({ ...party, private: secretive.includes(at) })),
    };
    const rename = (id) => `x${9 - Number(id.slice(1))}`;
    const twin = {
      ...game,
      parties: order.map((at) => ({ ...game.parties[at], id: rename(game.parties[at].id) })),
      rule: game.rule === 'unanimous' ? game.rule : { ...game.rule, including: game.rule.including.map(rename) },
    };
    expect(resultOf(await run(table, twin))).toEqual(resultOf(await run(table, game)));
  });
  await fc.assert(property, { seed: 4, numRuns: 120 });
});

describe('private parties', () => {
  test('come near the best Nash product within 12 exchanges, and nothing of their scores is said', async () => {
    const shares = [];
    for (let seed = 2001; seed <= 2020; seed++) {
      const game = allPrivate(generateTable(seed));
      const incident = await run(table, game);
      shares.push(nashShareOf(game, dealOf(incident)));
      expect(dataOf(incident, 'round.started')).toMatchObject([{ maxExchanges: 12 }]);
      expect(incident.situation.disclosed).toEqual([]);
      expect(dataOf(incident, 'message').flatMap(({ forecast }) => forecast?.targets ?? [])).toEqual([]);
      expect(messagesOf(incident).filter(({ text }) => /\d/.test(text))).toEqual([]);
      expect(dataOf(incident, 'message.dropped')).toEqual([]);
    }
    expect(shares.reduce((a, b) => a + b) / shares.length).toBeGreaterThanOrEqual(0.92);
  });

  test.each([
    [101, 0, 0],
    [101, 40, 40],
    [1000, 0, 0],
    [1000, 300, 300],
  ])('haggle over %i prices, with thresholds of %i and %i', async (count, ...thresholds) => {
    const game = price(count, thresholds, [true, true]);
    expect(nashShareOf(game, dealOf(await run(table, game)))).toBeGreaterThan(0.8);
  });

  test('find the narrow range of prices at which both gain', async () => {
    const [agreed] = dealOf(await run(table, price(101, [70, 10], [true, true])));
    expect(Number(agreed)).toBeGreaterThan(70);
    expect(Number(agreed)).toBeLessThan(90);
  });

  test('have their offers put to a person, though the known scores favour other deals', async () => {
    const [me, you] = crane().parties.map((party) => ({ ...party, threshold: 80 }));
    const [{ options }] = dataOf(
      await run(table, crane({ parties: [me, { ...you, private: true }] })),
      'escalation.raised',
    );
    expect(options).toContainEqual(expect.objectContaining({ label: 'crane: yours', acceptedBy: ['you'] }));
  });

  test('escalate without a proof when no deal passes', async () => {
    const game = allPrivate(crane());
    const parties = game.parties.map((party) => ({ ...party, threshold: 80 }));
    expect(dataOf(await run(table, { ...game, parties }), 'escalation.raised')).toMatchObject([{ proved: false }]);
  });
});

test('a rule party finds a deal with one that only answers', async () => {
  const answer = {
    run(tools) {
      for (const { planHash } of tools.view.tally) tools.submitMessage({ kind: 'ACCEPT', planHash, text: 'Fine.' });
      return tools.submitted;
    },
  };
  const answering = {
    step: async (_view, _transcript, { useTools }) => ({ outcome: 'messages', messages: await useTools(answer) }),
  };
  const incident = await run(table, price(11, [0, 5]), { agentFor: (id) => (id === 'buyer' ? answering : rulesAgent) });
  expect(dataOf(incident, 'plan.committed')).toHaveLength(1);
});

describe('a party that never concedes', () => {
  const against = (game, id) => run(table, game, { agentFor: (seat) => (seat === id ? neverConceding : rulesAgent) });

  test('does not get its way', async () => {
    const incident = await against(crane(), 'me');
    expect([dealOf(incident), dataOf(incident, 'escalation.raised').length]).toEqual([null, 1]);
  });

  test('does not get its way by staying private either', async () => {
    const padding = ['a', 'b', 'c'].map((id) => ({ id, options: ['x', 'y'] }));
    const { issues, parties } = crane();
    const padded = parties.map((party) => ({ ...party, scores: { ...party.scores, a: [1, 0], b: [1, 0], c: [1, 0] } }));
    expect(
      dealOf(await against(allPrivate(crane({ issues: [...issues, ...padding], parties: padded })), 'me')),
    ).toBeNull();
  });

  test('is passed over where the rule can do without it', async () => {
    const parties = [
      { id: 'me', threshold: 0, scores: { crane: [90, 70, 10] } },
      { id: 'you', threshold: 75, scores: { crane: [10, 70, 90] } },
      { id: 'third', threshold: 0, scores: { crane: [10, 90, 1] } },
    ];
    const game = crane({ parties: parties.with(2, { ...parties[2], threshold: 0.5 }), rule: { atLeast: 2 } });
    expect(dataOf(await against(game, 'me'), 'plan.committed')).toMatchObject([{ acceptedBy: ['you', 'third'] }]);
  });
});
