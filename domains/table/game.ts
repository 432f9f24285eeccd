import { parse } from 'csv-parse/sync';

// The folder layout of the LLM-Deliberation games (Abdelnabi et al.): a config, and a file of scores for each party.

export class GameError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

interface Row {
  line: number;
  cells: string[];
}

export interface Seat {
  line: number;
  name: string;
  file: string;
  /** Whether a deal needs this party. */
  veto: boolean;
}

export interface ScoreSheet {
  issues: { line: number; scores: number[] }[];
  threshold: number;
}

const ROLES = ['p1', 'p2', 'player', 'target'];
const NUMBER = /^[+-]?\d+([.,]\d+)?$/;

/** Without empty rows, comments and the empty cells with which a spreadsheet pads short rows. */
function rowsOf(text: string): Row[] {
  const lines = text.split(/\r\n|\r|\n/);
  // The mark that most lines have parts the cells. A comma loses a tie, as it may be in a name or be a decimal mark.
  const reach = (mark: string): number => lines.filter((line) => line.trim().includes(mark)).length;
  const [delimiter = ','] = [';', '\t', '|', ','].filter(reach).sort((a, b) => reach(b) - reach(a));
  return lines.flatMap((content, index) => {
    if (/^\s*(#|sep=)/.test(content)) return [];
    const cells = cellsOf(content.trim(), delimiter, index + 1);
    const filled = cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
    return filled.length > 0 ? [{ line: index + 1, cells: filled }] : [];
  });
}

function cellsOf(content: string, delimiter: string, line: number): string[] {
  try {
    return (parse(content, { delimiter, trim: true, relax_quotes: true })[0] ?? []).map((cell) => cell.trim());
  } catch {
    throw new GameError(line, 'a quote is not closed. Close it or remove it.');
  }
}

export function readSeats(text: string): Seat[] {
  const rows = rowsOf(text);
  // A title has no role, and a header has the word for it.
  const first = rows.findIndex(({ cells }) => cells.length > 1 && cells[2]?.toLowerCase() !== 'role');
  if (first < 0) throw new GameError(1, 'lists no party. Write one a line, as: name,file,role.');
  return rows.slice(first).map(({ line, cells: [name = '', file = '', given = ''] }) => {
    const role = given.toLowerCase();
    if (name === '' || file === '' || role === '')
      throw new GameError(line, 'a field is missing. Write: name,file,role.');
    if (!ROLES.includes(role))
      throw new GameError(line, `role: "${given}" is not known. Use one of: ${ROLES.join(', ')}.`);
    return { line, name, file, veto: role === 'p1' || role === 'p2' };
  });
}

export function readScoreSheet(text: string): ScoreSheet {
  const rows = rowsOf(text).map(({ line, cells }) => {
    const words = cells.length === 1 ? cells.flatMap((cell) => cell.split(/\s+/)) : cells;
    return { line, cells: words.every((word) => NUMBER.test(word)) ? words : cells };
  });
  const first = rows.findIndex(({ cells }) => cells.some((cell) => NUMBER.test(cell)));
  const lines = rows.slice(Math.max(0, first)).map(({ line, cells }) => {
    const wrong = cells.findIndex((cell) => !NUMBER.test(cell));
    if (wrong >= 0)
      throw new GameError(line, `score ${wrong + 1}: "${cells[wrong]}" is not a number. Write a number there.`);
    return { line, scores: cells.map((cell) => Number(cell.replace(',', '.'))) };
  });
  const last = lines.at(-1);
  const [threshold, ...extra] = last?.scores ?? [];
  if (threshold === undefined || extra.length > 0 || lines.length < 2) {
    throw new GameError(
      last?.line ?? 1,
      'threshold: is missing. Give a line of scores for each issue, then one number on a line of its own.',
    );
  }
  return { issues: lines.slice(0, -1), threshold };
}

export function issueName(index: number): string {
  return String.fromCodePoint(65 + index);
}

/** A deal passes when all parties but one accept, including those with a veto. The first sheet sets the issues. */
export function gameScenario(name: string, parties: (Seat & ScoreSheet)[]): unknown {
  const idOf = (seat: Seat): string => seat.file.replace(/\.txt$/i, '').replace(/\s+/g, '_');
  return {
    domain: 'table',
    name,
    rule: { atLeast: Math.max(1, parties.length - 1), including: parties.filter(({ veto }) => veto).map(idOf) },
    issues: (parties[0]?.issues ?? []).map(({ scores }, issue) => ({
      id: issueName(issue),
      options: scores.map((_score, option) => `${issueName(issue)}${option + 1}`),
    })),
    parties: parties.map((party) => ({
      id: idOf(party),
      name: party.name,
      threshold: party.threshold,
      scores: Object.fromEntries(party.issues.map(({ scores }, issue) => [issueName(issue), scores])),
    })),
  };
}
