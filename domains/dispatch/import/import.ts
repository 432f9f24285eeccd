import { LIMITS } from '../../../protocol/limits.ts';
import { ImportError, type Skipped, type Table } from '../../kit/import/table.ts';
import { DISPATCH_LIMITS } from '../limits.ts';
import type { DispatchScenario } from '../scenario.ts';
import type { EvidenceOf } from '../schema.ts';
import { callsOf, type RealCall } from './calls.ts';
import { madeUpUnits, namedUnits, type Vehicle } from './fleet.ts';
import { type RowOptions, readResponses } from './responses.ts';
import type { CallType, Meanings } from './vocabulary.ts';

export interface ImportOptions extends RowOptions {
  types: Meanings<CallType>;
}

export interface Imported {
  /** As a user would write it, with the defaults left out. */
  scenario: Pick<DispatchScenario, 'domain' | 'name' | 'description' | 'units' | 'script'> & {
    limits: Partial<DispatchScenario['limits']>;
  };
  calls: number;
  units: number;
  skipped: Skipped[];
  /** What was assumed. */
  notes: string[];
}

/** Ample for second looks and diversions, so that the bound on rounds stops only a run that has gone wrong. */
const ROUNDS_PER_CALL = 20;
const FEWEST_ROUNDS = 500;
const LABEL_LENGTH = 50;

/** Turns a dispatch system's export into a scenario. Every row ends up in a call or among the skipped. */
export function importCalls(table: Table, options: ImportOptions): Imported {
  if (table.rows.length === 0) throw new ImportError('has a header, but no calls below it.');
  const rows = readResponses(table, options);
  const { calls, skipped: unused } = callsOf(rows.responses, options.types);
  const skipped = [...rows.skipped, ...unused].sort((a, b) => a.line - b.line);
  if (calls.length === 0)
    throw new ImportError(`${skipped[0]?.reason}. No row of the file can be used.`, skipped[0]?.line);
  requireAtMost(calls.length, LIMITS.scriptItems, 'calls', `Pick one day, such as --day ${calls[0]?.received.day}.`);

  const named = namedUnits(calls);
  const madeUp = madeUpUnits(calls, named);
  const fleet = [...named, ...madeUp];
  const fewer = 'Pick one day with --day, or have a fleet made up with --column unit=';
  requireAtMost(fleet.length, DISPATCH_LIMITS.units, 'units', fewer);

  const notes = [...rows.notes];
  if (named.length > 0) notes.push('Each unit is on duty throughout, based in the middle of the calls that it took.');
  if (madeUp.length > 0)
    notes.push(
      `The file has no units of the kinds needed, so these are made up: ${madeUp.map(({ name }) => name).join(', ')}.`,
    );
  return { scenario: scenarioOf(calls, fleet), calls: calls.length, units: fleet.length, skipped, notes };
}

function requireAtMost(count: number, limit: number, things: string, advice: string): void {
  if (count > limit) throw new ImportError(`has ${count} ${things}, and the limit is ${limit}. ${advice}`);
}

function scenarioOf(calls: RealCall[], fleet: Vehicle[]): Imported['scenario'] {
  const [first, last] = [calls[0]?.received, calls.at(-1)?.received];
  const [unitId, callId] = [idMaker('unit'), idMaker('call')];
  return {
    domain: 'dispatch',
    name: first?.day === last?.day ? `Calls of ${first?.day}` : `Calls from ${first?.day} to ${last?.day}`,
    description: "A dispatch system's calls, served by a simulated fleet. Time counts from the first call.",
    limits: { rounds: Math.max(FEWEST_ROUNDS, calls.length * ROUNDS_PER_CALL), unattended: true },
    units: fleet.map(({ name, kind, base }) => ({ id: unitId(name), kind, base })),
    script: calls.map((call) => ({
      atSeconds: call.received.seconds - (first?.seconds ?? 0),
      evidence: evidenceOf(call, callId(call.id)),
    })),
  };
}

function evidenceOf(call: RealCall, id: string): EvidenceOf<'call'> {
  const { at, severity, needs, sceneSeconds, responseSeconds } = call;
  const words = call.type.replace(/[\s\p{C}]+/gu, ' ').trim();
  return {
    ...{ id, kind: 'call', label: [...words].slice(0, LABEL_LENGTH).join('') || 'Emergency', severity, needs, at },
    ...(sceneSeconds !== undefined && { sceneSeconds }),
    ...(responseSeconds !== undefined && { recordedResponseSeconds: responseSeconds }),
  };
}

/** Keeps the file's own name as far as an id allows, and never gives the same id twice. */
function idMaker(fallback: string): (name: string) => string {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return (name) => {
    const words = name.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}._]*/gu) ?? [fallback];
    const stem = [...words.join('-')].slice(0, LIMITS.idLength / 2 - 4).join('');
    let id = stem;
    while (taken.has(id)) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      id = `${stem}-${repeats.get(stem)}`;
    }
    taken.add(id);
    return id;
  };
}
