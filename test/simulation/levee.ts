import { z } from 'zod';
import { idSchema, scenarioFields } from '../../protocol/scenario.ts';

// A toy world that uses every part of the Domain interface. A plan is the height of a levee. It must top the water,
// which is public, and each voter secretly needs some height. The scout has no vote, and knows a height that would crack.

const HEIGHTS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const END_SECONDS = 100;

const evidenceSchema = z.strictObject({
  id: idSchema,
  kind: z.enum(['water', 'need', 'bags', 'alarm', 'answer', 'crest', 'poison']),
  value: z.int().min(0),
  who: z.string().optional(),
});

const scenarioSchema = z.strictObject({
  ...scenarioFields('levee', evidenceSchema),
  rule: z.any().default('unanimous'),
  voters: z.array(z.object({ id: z.string(), weight: z.int().default(1), need: z.int().default(0) })),
  cracksAt: z.int().optional(),
  water: z.int().default(1),
  bags: z.int().default(9),
  crests: z.array(z.object({ atSeconds: z.int(), value: z.int() })).default([]),
});

const bumped = (world) => ({ result: 'bumped', world });
const noted = (world) => ({ result: 'noted', reason: 'It can wait for the next round.', world });

function applyEvidence(world, { kind, value, who }) {
  switch (kind) {
    case 'water':
      if (value > 9) return { result: 'rejected', reason: 'The gauge ends at 9.' };
      return value === world.water ? { result: 'noted', reason: 'No change.' } : bumped({ ...world, water: value });
    case 'need': {
      const revise = (voter) => (voter.id === who ? { ...voter, need: value, revision: voter.revision + 1 } : voter);
      return bumped({ ...world, voters: world.voters.map(revise) });
    }
    case 'bags':
      return noted({ ...world, bags: value });
    case 'alarm':
      return noted({ ...world, alarm: value });
    case 'answer':
      return (value % 2 === 0 ? noted : bumped)({ ...world, alarm: null });
    case 'crest':
      return bumped({ ...world, water: value, crests: world.crests.slice(1) });
    default:
      throw new Error('poisoned');
  }
}

function forecast({ bags, water, known }, { height }) {
  const violations = [];
  if (height > bags) violations.push({ code: 'too-few-bags', message: `there are bags for ${bags}` });
  if (known.some((fact) => fact.cracksAt === height)) violations.push({ code: 'cracks', message: 'it would crack' });
  const target = (id, agent, floor) => ({
    id,
    label: id,
    agent,
    better: 'higher',
    value: height,
    floor,
    aspiration: floor,
    hard: agent === null,
  });
  const needs = known.filter((fact) => 'need' in fact).map(({ id, need }) => target(`need:${id}`, id, need));
  return { violations, metrics: { height }, targets: [target('dry', null, water), ...needs] };
}

export const levee = {
  id: 'levee',
  version: '1',
  scenarioSchema,
  evidenceSchema,
  planSchema: z.strictObject({ height: z.int().min(0) }),

  roster: ({ voters, cracksAt }) =>
    [...voters, ...(cracksAt ? [{ id: 'scout' }] : [])].map(({ id }) => ({ id, name: id, objective: 'Stay dry.' })),
  open: ({ rule, voters, cracksAt = null, water, bags, crests }) => ({
    ...{ rule, cracksAt, water, bags, crests, seconds: 0, height: 0, wetSeconds: 0, alarm: null },
    voters: voters.map((voter) => ({ ...voter, revision: 1 })),
  }),
  applyEvidence,
  commit: (world, { height }) => ({ ...world, height: height || world.height }),
  advance: (world, seconds) => ({
    ...world,
    seconds,
    wetSeconds: world.wetSeconds + (world.height < world.water ? seconds - world.seconds : 0),
  }),
  endSeconds: () => END_SECONDS,
  outcome: ({ wetSeconds, height }) => ({ wetSeconds, height }),

  publicView: ({ rule, voters, cracksAt, water, bags }) => ({
    ...{ rule, water, bags, known: [], advisers: cracksAt ? ['scout'] : [] },
    voters: voters.map(({ id, weight }) => ({ id, weight })),
  }),
  observations: ({ voters, cracksAt }) => [
    ...voters.map(({ id, need, revision }) => ({
      id: `${id}:${revision}`,
      owner: id,
      text: `${id} needs ${need}.`,
      fact: { id, need },
    })),
    ...(cracksAt ? [{ id: 'scout:1', owner: 'scout', text: `It cracks at ${cracksAt}.`, fact: { cracksAt } }] : []),
  ],
  withObservations: (view, observations) => ({ ...view, known: observations.map(({ fact }) => fact) }),
  agenda: ({ water, voters, rule, advisers }) => (water === 0 ? null : { voters, rule, advisers, maxExchanges: 4 }),

  normalise: (_view, plan) => plan,
  forecast,
  hold: () => ({ height: 0 }),
  search: (view) =>
    HEIGHTS.map((height) => ({ height })).filter((plan) => forecast(view, plan).violations.length === 0),
  proveNoPlan: ({ water, bags }) =>
    water > bags ? { method: 'bound', statement: 'the bags cannot top the water.', figures: { water, bags } } : null,
  nearestMisses: ({ bags }) => [{ height: bags }],

  news: ({ crests: [next], seconds }) =>
    next?.atSeconds <= seconds ? [{ id: `crest-${next.atSeconds}`, kind: 'crest', value: next.value }] : [],
  nextNewsSeconds: ({ crests }) => crests[0]?.atSeconds ?? null,
  questions({ alarm }) {
    if (alarm === null) return [];
    const option = (value) => ({
      id: `gate-${value}`,
      label: 'Open it',
      evidence: { id: 'id', kind: 'answer', value },
    });
    return [{ subject: 'sluice', reason: 'Which gate opens?', options: [option(alarm), option(alarm + 1)] }];
  },

  advisories: {
    author: 'a',
    audiences: ['town'],
    notice: ({ water }, { height }) => ({
      topic: { event: 'Flood', category: 'Met', urgency: 'Past', severity: 'Minor', certainty: 'Likely', area: 'Town' },
      ...{ headline: 'Flood', facts: [`Water ${water}, levee ${height}.`], instructions: [], unverified: [] },
    }),
  },

  describePlan: (_view, { height }) => `a levee of ${height}`,
  describeEvidence: ({ kind, value }) => `${kind} ${value}`,
};
