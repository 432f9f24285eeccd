import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { CALL_TOPICS } from '../domains/dispatch/vocabulary.ts';
import { statementOf } from '../domains/kit/reports/vocabulary.ts';
import { HAZARD_TOPICS } from '../domains/ship/vocabulary.ts';
import { type Head, ORDERS, questionOn } from '../features/dispatcher/readers/questions.ts';
import { packagePath } from '../files/package-path.ts';
import { hashOf } from '../protocol/canonical.ts';
import { type Example, writeReadings } from './write-readings.ts';

// Has the local model read cases/reports.yaml, for fit.py to learn the dispatcher's two classifiers from.
// Usage: npx tsx training/read-reports.ts FOLDER

type World = 'ship' | 'fleet' | 'command';
type Cases = Record<World, Record<string, Record<'so' | 'not' | 'neither', string[]>>>;

const STATEMENTS: Record<World, [id: string, statement: string][]> = {
  ship: HAZARD_TOPICS.map((topic) => [topic.id, statementOf(topic)]),
  fleet: CALL_TOPICS.map((topic) => [topic.id, statementOf(topic)]),
  command: Object.entries(ORDERS),
};
const PLACES: Record<World, string[]> = {
  ship: [
    'the pantry',
    'the pump room',
    'the car deck',
    'the galley',
    'the crew cabins',
    'the engine room',
    'the saloon',
  ],
  fleet: ['Park Road', 'Station Street', 'Victoria Avenue', 'Church Lane', 'King Street'],
  command: [''],
};
/** Each case is also held against so many statements that it is not about. */
const OTHERS = 3;
/** A case of the first may well be true of the second. */
const AKIN = new Set([
  'fire smoke',
  'house-fire fire-alarm',
  'rubbish-fire fire-alarm',
  'cardiac-arrest breathing-trouble',
  'cardiac-arrest illness',
  'cardiac-arrest fall',
  'breathing-trouble illness',
  'collision fall',
]);

const cases: Cases = parse(readFileSync(packagePath('training', 'cases', 'reports.yaml'), 'utf8'));
const all = Object.entries(cases).flatMap(([world, topics]) =>
  Object.entries(topics).flatMap(([topic, stances]) =>
    Object.entries(stances).flatMap(([stance, texts]) =>
      texts.map((text) => ({ world: world as World, topic, stance, text })),
    ),
  ),
);

const pairs = all.flatMap(({ world, topic, stance, text: written }, group) => {
  // By its words, so that a new case changes no other, and only it need be read.
  const luck = Number.parseInt(hashOf(written).slice(0, 8), 16);
  const pick = <Item>(items: Item[], step = 0): Item => items[(luck + step) % items.length] as Item;
  const placed = written.replace('@', pick(PLACES[world]));
  // Every third is as a transcript of speech would have it.
  const text = luck % 3 === 0 && !placed.includes('?') ? placed.replace(/[.,!]/g, '') : placed;
  const own = STATEMENTS[world].filter(([id]) => id === topic);
  const near = STATEMENTS[world].filter(([id]) => id !== topic && !AKIN.has(`${topic} ${id}`));
  const far = world === 'command' ? [...STATEMENTS.ship, ...STATEMENTS.fleet] : STATEMENTS.command;
  const others = [
    ...new Set(Array.from({ length: stance === 'so' || topic === 'none' ? OTHERS : 1 }, (_, step) => pick(near, step))),
    ...(luck % 3 === 1 || topic === 'none' ? [pick(far, luck >>> 8)] : []),
  ];
  return [
    ...own.map(([, statement]) => ({ text, statement, stance, group })),
    ...others.map(([, statement]) => ({ text, statement, stance: 'neither', group })),
  ];
});

const examplesOf = (head: Head, wanted: string): Example[] =>
  pairs.map(({ text, statement, stance, group }) => ({
    question: questionOn(head, text, statement),
    fails: stance === wanted,
    group,
  }));

await writeReadings({ affirms: examplesOf('affirms', 'so'), denies: examplesOf('denies', 'not') });
