import { keyOf } from '../../kit/import/table.ts';
import type { Severity, UnitKind } from '../kinds.ts';

export interface CallType {
  severity: Severity;
  needs: UnitKind[];
}

/** The user's meanings, by `keyOf` the word. `*` stands for every word that is not otherwise known. */
export type Meanings<Meaning> = ReadonlyMap<string, Meaning>;

/** The first that matches a call's type wins. Each pattern is tried at the start of a word. */
const CALL_TYPES: [pattern: string, severity: Severity, needs: UnitKind[]][] = [
  ['shooting|stabbing|gunshot|scenes? of violence', 'life-threatening', ['ambulance', 'police']],
  ['collision|accident|crash|mv[aci]\\b', 'urgent', ['ambulance', 'police']],
  [
    'cardiac|chest pain|stroke|unconscious|unresponsive|breathing|choking|overdose|medic response',
    'life-threatening',
    ['ambulance'],
  ],
  ['(burglar|panic|hold.?up)\\w* alarm', 'urgent', ['police']],
  ['low acuity|lift assist|transfer', 'routine', ['ambulance']],
  ['medic|aid\\b|ems\\b|sick|illness|injur|fall|seizure|trauma|ambulance', 'urgent', ['ambulance']],
  ['alarm|smoke|elevator|escalator', 'routine', ['engine']],
  [
    '(structure|building|house|residential|commercial) fire|fire in |explosion|drowning|extrication|water rescue',
    'life-threatening',
    ['ambulance', 'engine'],
  ],
  ['fire(?!arm|work)|gas leak|natural gas|hazmat|hazard|spill|wires? down|rescue', 'urgent', ['engine']],
  ['assault|robbery|burglary|break.?in|domestic|weapon|firearm|fight', 'urgent', ['police']],
  [
    'theft|disturbance|suspicious|trespass|noise|vandalism|traffic stop|disabled vehicle|road obstruction|welfare|parking',
    'routine',
    ['police'],
  ],
  ['assist|service call|lock.?(out|in)', 'routine', ['engine']],
];

/** Numbers are left out, since 1 is the highest priority in some cities and the lowest in others. */
const SEVERITY_WORDS: [pattern: string, severity: Severity][] = [
  ['(non|not)\\W?(urgent|emergen)|routine|low\\b', 'routine'],
  ['(non|not)\\W?life|urgent|medium\\b', 'urgent'],
  ['life\\W?threat|critical|high\\b', 'life-threatening'],
];

/** The simulator has three kinds, so every other vehicle counts as the service that it belongs to. */
const UNIT_WORDS: [pattern: string, kind: UnitKind][] = [
  ['police|patrol|sheriff|deputy|cruiser', 'police'],
  ['ambulance|(para)?medic|private|rescue captain|(aid|als|bls|ems)\\b|(m|am)\\W?\\d', 'ambulance'],
  ['engine|truck|ladder|pump|tanker|quint|squad|rescue|chief|battalion|support|fire|[elt]\\W?\\d', 'engine'],
];

function matcher<Entry extends [string, ...unknown[]]>(entries: Entry[]): (text: string) => Entry | undefined {
  const patterns = entries.map(([pattern]) => new RegExp(`\\b(?:${pattern})`, 'i'));
  return (text) => {
    const words = text.replace(/[\s_]+/g, ' ');
    return entries[patterns.findIndex((pattern) => pattern.test(words))];
  };
}

const matchCall = matcher(CALL_TYPES);
const matchSeverity = matcher(SEVERITY_WORDS);
const matchUnit = matcher(UNIT_WORDS);

export function unitKindOf(word: string, given: Meanings<UnitKind>): UnitKind | undefined {
  return given.get(keyOf(word)) ?? matchUnit(word)?.[1] ?? given.get('*');
}

/** The user's word comes first, then what the file shows of this very call, then what its type usually means. */
export function callTypeOf(
  { type, severity, sent }: { type: string; severity: string; sent: UnitKind[] },
  given: Meanings<CallType>,
): CallType | undefined {
  const stated = given.get(keyOf(type));
  if (stated) return stated;
  const match = matchCall(type);
  const usual = match ? { severity: match[1], needs: match[2] } : given.get('*');
  const needs = sent.length > 0 ? sent : usual?.needs;
  return needs && { severity: matchSeverity(severity)?.[1] ?? usual?.severity ?? 'urgent', needs };
}
