import { DAY_SECONDS } from '../../kit/import/spellings.ts';
import { keyOf, median, quoted, type Skipped } from '../../kit/import/table.ts';
import { UNIT_KINDS } from '../kinds.ts';
import type { Response } from './responses.ts';
import { type CallType, callTypeOf, type Meanings } from './vocabulary.ts';

export interface RealCall extends CallType, Pick<Response, 'id' | 'received' | 'at' | 'type'> {
  units: NonNullable<Response['unit']>[];
  /** From the call to the first unit on scene. */
  responseSeconds: number | undefined;
  sceneSeconds: number | undefined;
}

type Rows = [first: Response, ...others: Response[]];

/** Joins the rows of each call, and gives the calls in order of time. */
export function callsOf(responses: Response[], types: Meanings<CallType>): { calls: RealCall[]; skipped: Skipped[] } {
  const { groups, skipped } = groupByCall(responses);
  const calls = groups.flatMap((rows) => {
    const call = callOf(rows, types);
    if (call) return [call];
    const [{ type }] = rows;
    const reason =
      type === ''
        ? 'has no call type; name its column with --column type=NAME, or give --type "*=SEVERITY:KINDS"'
        : `the call type ${quoted(type)} is not known; give it with --type NAME=SEVERITY:KINDS`;
    for (const { line } of rows) skipped.push({ line, reason });
    return [];
  });
  return { calls, skipped };
}

/** Rows without a number are one call if they agree on time, place and type. */
function callKey({ id, received, at, type }: Response): string {
  return id === '' ? JSON.stringify([received.seconds, at, keyOf(type)]) : id.toUpperCase();
}

function groupByCall(responses: Response[]): { groups: Rows[]; skipped: Skipped[] } {
  const keyed = responses.map((row) => ({ row, key: callKey(row) }));
  keyed.sort(
    (a, b) => a.row.received.seconds - b.row.received.seconds || Number(a.key > b.key) - Number(a.key < b.key),
  );
  const groups = new Map<string, Rows>();
  const firstLines = new Map<string, number>();
  const skipped: Skipped[] = [];
  for (const { row, key } of keyed) {
    const { line, id, unit, received } = row;
    const rows = groups.get(key);
    const part = JSON.stringify([key, unit?.name.toUpperCase()]);
    if (rows && received.seconds - rows[0].received.seconds > DAY_SECONDS)
      skipped.push({ line, reason: `call ${quoted(id)} is on line ${rows[0].line} too, over a day earlier` });
    else if (firstLines.has(part))
      skipped.push({ line, reason: `repeats the ${unit ? 'call and unit' : 'call'} of line ${firstLines.get(part)}` });
    else {
      firstLines.set(part, line);
      if (rows) rows.push(row);
      else groups.set(key, [row]);
    }
  }
  return { groups: [...groups.values()], skipped };
}

function callOf(rows: Rows, types: Meanings<CallType>): RealCall | undefined {
  const [{ id, received, at, type, severity }] = rows;
  const arrived = rows.filter(({ arrivedSeconds }) => arrivedSeconds !== null);
  // A unit that was called off before it arrived was not needed.
  const needed = arrived.length > 0 ? arrived : rows;
  const sent = UNIT_KINDS.filter((kind) => needed.some(({ unit }) => unit?.kind === kind));
  const meaning = callTypeOf({ type, severity, sent }, types);
  if (!meaning) return undefined;

  const waits = arrived.map((row) => row.received.seconds - received.seconds + (row.arrivedSeconds ?? 0));
  const stays = arrived.map(({ arrivedSeconds, leftSeconds }) => (leftSeconds ?? 0) - (arrivedSeconds ?? 0));
  return {
    ...{ id, received, at, type, ...meaning },
    units: rows.flatMap(({ unit }) => unit ?? []),
    responseSeconds: waits.toSorted((a, b) => a - b)[0],
    sceneSeconds: median(stays.filter((seconds) => seconds > 0)),
  };
}
