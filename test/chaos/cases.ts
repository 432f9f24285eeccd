import { loadScenario } from '../../service/scenario/load.ts';
import { presetNames } from '../../service/scenario/presets.ts';
import { seeded } from '../simulation/random.ts';

/** A person must allow more rounds than this, which bounds the run whatever a preset would go on to do. */
const ROUNDS = 4;

/** Simulated seconds a real second: quick enough to end a preset in well under a minute. */
const SPEEDS = [300, 900];

/** Evidence that is sure to move the world. Other domains get their own scripts' evidence again, under new ids. */
const NEWS = {
  table: ({ parties }, random) => ({
    kind: 'threshold-changed',
    party: random.pick(parties).id,
    threshold: random.int(20, 90),
  }),
  wildfire: (_scenario, random) => ({
    kind: 'wind-shift',
    wind: { from: random.pick(['west', 'south-west', 'north-west']), kph: random.int(10, 40) },
  }),
};

/**
 * What each incident is started with, and the moves of its operator. Three in four are tables, which are cheap.
 * One in five is forked, and most of those in which time matters have a running clock.
 */
export async function drawCases(seed, count) {
  const presets = await Promise.all((await presetNames()).map(async (name) => (await loadScenario(name)).scenario));
  const others = [...new Set(presets.map(({ domain }) => domain))].filter((domain) => domain !== 'table');
  return Array.from({ length: count }, (_, index) => {
    const random = seeded(`${seed}/case/${index}`);
    const domain = index % 4 === 3 ? others[(index >> 2) % others.length] : 'table';
    const preset = random.pick(presets.filter((one) => one.domain === domain));
    const limits = { ...preset.limits, rounds: ROUNDS, unattended: false, historyEvents: random.pick([100, 2_000]) };
    const speed = random.chance(domain === 'table' ? 0.2 : 0.7) ? random.pick(SPEEDS) : undefined;
    const start = {
      id: `${domain}-${index + 1}`,
      scenario: { ...preset, limits },
      seed: random.int(1, 1_000),
      agents: index % 5 === 1 ? 'claude' : 'rules',
      keepOpen: random.chance(0.6),
      speed,
    };
    const moves = random.times(3, 5, (number) => drawMove(`move-${number + 1}`, start, random));
    if (index % 5 !== 2) return { start, moves };
    const fork = {
      start: { ...start, id: `${start.id}-fork`, keepOpen: false },
      moves: random.times(1, 2, (number) => drawMove(`fork-move-${number + 1}`, start, random)),
      share: random.fraction(),
    };
    return { start, moves, fork };
  });
}

function drawMove(id, { scenario: preset, speed }, random) {
  const common = { id, waitMs: random.int(0, 1_500), twice: random.chance(0.25) };
  const news = NEWS[preset.domain]?.(preset, random) ?? random.pick(preset.script)?.evidence;
  if (speed && random.chance(0.3))
    return { ...common, type: 'clock', seconds: random.int(1, 600), speed: random.pick(SPEEDS) };
  if (news && random.chance(0.55)) return { ...common, type: 'evidence', evidence: { ...news, id } };
  if (random.chance(0.15)) return { ...common, type: 'pause' };
  return { ...common, type: 'decision', picks: random.times(1, 2, () => random.int(0, 99)) };
}
