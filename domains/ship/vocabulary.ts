import type { Term, Vocabulary } from '../kit/reports/reading.ts';
import type { Site } from './scenario.ts';
import { HAZARDS, type Hazard } from './schema.ts';

const TOPICS: Record<Hazard, Omit<Term, 'id'>> = {
  fire: {
    label: 'Fire',
    words: ['fires', 'flame', 'flames', 'blaze', 'ablaze', 'alight', 'burning', 'burns', 'sparks', 'explosion'],
  },
  flooding: {
    label: 'Flooding',
    words: [
      'flood',
      'floods',
      'flooded',
      'water',
      'seawater',
      'leak',
      'leaks',
      'leaking',
      'ingress',
      'breach',
      'breached',
      'holed',
      'awash',
    ],
  },
  smoke: { label: 'Smoke', words: ['smoky', 'smoking', 'fumes', 'haze', 'smouldering', 'smoldering'] },
};

export function nameOf({ id, name }: Pick<Site['compartments'][number], 'id' | 'name'>): string {
  return name ?? id.replace(/[-_]/g, ' ').replace(/^./, (first) => first.toUpperCase());
}

export function vocabularyOf({ compartments }: Site): Vocabulary {
  return {
    topics: HAZARDS.map((id) => ({ id, ...TOPICS[id] })),
    places: compartments.map((place) => ({ id: place.id, label: nameOf(place), words: place.aliases })),
  };
}
