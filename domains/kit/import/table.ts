export const IMPORT_LIMITS = {
  fileBytes: 16 * 1024 * 1024,
  rows: 50_000,
  /** A place this far from the middle of the file's calls is taken for a mistake. */
  regionMetres: 90_000,
} as const;

export interface Row {
  line: number;
  cells: string[];
  problem: string | null;
  runOn: string | null;
}

export interface Table {
  names: string[];
  rows: Row[];
}

export interface Skipped {
  line: number;
  reason: string;
}

/** Why a row's cells cannot be trusted, or null if they can. */
export function faultOf({ problem, runOn }: Row): string | null {
  return runOn ?? problem?.replace(/\.$/, '') ?? null;
}

/** The file cannot be imported as it is, or not without an answer from the user. */
export class ImportError extends Error {
  override name = 'ImportError';
  readonly line: number | null;

  constructor(message: string, line: number | null = null) {
    super(message);
    this.line = line;
  }
}

/** The same for names that differ only in letter case, spacing and punctuation. */
export function keyOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}*]/gu, '');
}

const QUOTED_LENGTH = 60;

export function quoted(cell: string): string {
  return `"${cell.length > QUOTED_LENGTH ? `${cell.slice(0, QUOTED_LENGTH)}…` : cell}"`;
}

/** What spreadsheets and databases write where they have no value. */
export function isBlank(cell: string): boolean {
  return /^(|-+|n\/?a|#[a-z/0]+[!?]|#n\/a|nan|nat|null|none|\\n)$/i.test(cell);
}

/** The lower of the two middle values, so that it is one of the values. */
export function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];
}
