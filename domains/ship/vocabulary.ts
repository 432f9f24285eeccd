import { BURNT_SMELL, CATCHES, FIRE_ENDS, FIRE_IDIOMS, FIRE_WORDS, SMOKE_WORDS } from '../kit/reports/fire.ts';
import type { Topic, Vocabulary } from '../kit/reports/vocabulary.ts';
import { phrases } from '../kit/reports/words.ts';
import type { Site } from './scenario.ts';
import { HAZARDS, type Hazard } from './schema.ts';

const TOPICS: Record<Hazard, Omit<Topic, 'id'>> = {
  fire: {
    label: 'Fire',
    statement: 'Something is on fire.',
    words: [...FIRE_WORDS, 'burns', 'sparks'],
    pattern: phrases(CATCHES, 'flared up'),
    ends: FIRE_ENDS,
    covers: ['smoke'],
  },
  flooding: {
    label: 'Flooding',
    statement: 'Water is leaking or flooding in.',
    words:
      'flood, floods, flooded, water, seawater, leak, leaks, leaking, ingress, breach, breached, holed, awash, underwater, submerged, swamped, inundated, wading, sloshing, waterlogged'.split(
        ', ',
      ),
    pattern: phrases(
      '(?:ankle|knee|waist|chest|neck) deep|up to (?:my|our|the) (?:ankles|knees|waists?|chests?|necks?)',
      '(?<=bilges? (?:is |are )?)(?:overflowing|rising|full)|(?<=level (?:is |keeps )?)rising|(?<=P\\d+ is )(?:filling(?: up)?(?: fast)?(?= [.,]|$)|going under)',
      '(?:hole|gash|crack|split|tear)(?= in the (?:hull|plating|side|bottom))',
      '(?<=(?:hull|plating|pipe) (?:is |has )?)(?:split|cracked|ruptured|burst|torn)|burst pipe',
      '(?<=patch (?:(?:in|on) the P\\d+ )?(?:has )?)(?:failed|gave way|given way|blown|blew)',
      '(?<=(?:sea|ocean|waves) (?:is |are )?)(?:coming|pouring|getting|rushing|gushing) (?:in|into|through)',
    ),
    ends: phrases(
      'stopped|patched|plugged|sealed|fixed|repaired|over|gone|drained|pumped out|dealt with|sorted|ceased|receded|stemmed',
    ),
  },
  smoke: {
    label: 'Smoke',
    statement: 'There is smoke.',
    words: [...SMOKE_WORDS, 'haze', 'hazy', 'billowing', 'plumes', 'sooty', 'acrid'],
    pattern: phrases(BURNT_SMELL),
    ends: phrases('cleared|clear|gone|lifted|dispersed|dissipated|vented|stopped'),
  },
};

export const HAZARD_TOPICS: Topic[] = HAZARDS.map((id) => ({ id, ...TOPICS[id] }));

const IDIOMS = phrases(
  ...FIRE_IDIOMS,
  '(?:drinking|bottled|hot|tap|fresh|sparkling|(?:glass|glasses|bottle|bottles|cup|jug) of|(?:need|needs|want|wants|bring|fetch)(?: some| more)?) water',
  'water (?:bottles?|heater|cooler|fountain|pressure|supply|tight|to drink)|(?:no )?water(?= to (?:fight|put))|flood (?:lights?|analyst)|(?:flooded|swamped|inundated) with (?!water|sea)\\w+',
  '(?:gas|oil|fuel|steam|air|diesel) leak|leaking (?:gas|oil|fuel|steam|air|diesel)|security breach|a wash',
);

/** Other names for a compartment that has one of these ids. */
const ALSO_CALLED: Record<string, RegExp> = {
  wheelhouse: phrases('(?<=(?:on|in) the )bridge'),
  'generator-room': phrases('(?:generator|gen|genny)(?: room| space| flat)?'),
  'engine-room': phrases('engine (?:space|compartment|bay)'),
  'dining-room': phrases('dining (?:hall|area|saloon)'),
};

export function nameOf({ id, name }: Pick<Site['compartments'][number], 'id' | 'name'>): string {
  return name ?? id.replace(/[-_]/g, ' ').replace(/^./, (first) => first.toUpperCase());
}

export function vocabularyOf({ compartments }: Site): Vocabulary {
  return {
    topics: HAZARD_TOPICS,
    places: compartments.map((place) => ({
      id: place.id,
      label: nameOf(place),
      words: place.aliases,
      pattern: Object.hasOwn(ALSO_CALLED, place.id) ? ALSO_CALLED[place.id] : undefined,
    })),
    idioms: IDIOMS,
  };
}
