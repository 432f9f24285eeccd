import { table } from '../../domains/table/domain.ts';
import { levee } from './levee.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const OPTIONS = ['x', 'y', 'z'];

/** A small scenario of either domain, and a source of evidence for it. */
export function drawWorld(random, { agents, scripted }) {
  const ids = NAMES.slice(0, random.pick(agents));
  const { domain, fields, drawEvidence } = random.chance(0.7) ? drawLevee(random, ids) : drawTable(random, ids);
  const when = () =>
    random.chance(0.6)
      ? { after: { round: random.int(1, 4), exchange: random.int(1, 3) } }
      : { atSeconds: random.int(0, 120) };
  const scenario = domain.scenarioSchema.parse({
    domain: domain.id,
    name: 'Drawn',
    ...fields,
    script: random.times(0, scripted, (index) => ({ ...when(), evidence: drawEvidence(`scripted-${index}`) })),
    limits: {
      exchanges: random.int(2, 4),
      rounds: random.pick([3, 500, 500]),
      protectAfterVoids: random.int(1, 3),
      roundTokens: random.pick([500, 400_000, 400_000]),
      incidentTimeMs: random.pick([500, 100_000, 100_000]),
    },
  });
  return { domain, scenario, drawEvidence };
}

const someOf = (random, ids) => ({ atLeast: random.int(1, ids.length), including: ids.slice(0, random.int(0, 1)) });

function drawLevee(random, ids) {
  const fields = {
    rule: random.pick(['unanimous', 'supermajority', someOf(random, ids)]),
    voters: ids.map((id) => ({ id, weight: random.int(1, 4), need: random.pick([0, 0, random.int(1, 7)]) })),
    cracksAt: random.pick([undefined, random.int(1, 6)]),
    water: random.int(1, 8),
    crests: random.times(0, 2, (index) => ({ atSeconds: 30 * index + 10, value: random.int(0, 8) })),
  };
  const kinds = ['water', 'water', 'water', 'water', 'need', 'need', 'bags', 'alarm', 'poison'];
  const drawEvidence = (id) => ({ id, kind: random.pick(kinds), value: random.int(0, 10), who: random.pick(ids) });
  return { domain: levee, fields, drawEvidence };
}

function drawTable(random, ids) {
  const scores = () => OPTIONS.map(() => random.int(0, 50));
  const fields = {
    rule: random.pick(['unanimous', someOf(random, ids)]),
    issues: ['p', 'q'].map((id) => ({ id, options: OPTIONS })),
    parties: ids.map((id) => ({
      id,
      threshold: random.int(10, 60),
      scores: { p: scores(), q: scores() },
      private: random.chance(0.3),
    })),
  };
  const drawEvidence = (id) =>
    random.chance(0.85)
      ? { id, kind: 'threshold-changed', party: random.pick(ids), threshold: random.int(10, 60) }
      : { id, kind: 'option-withdrawn', issue: random.pick(['p', 'q']), option: random.pick(OPTIONS) };
  return { domain: table, fields, drawEvidence };
}
