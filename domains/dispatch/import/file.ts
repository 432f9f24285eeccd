import { Document, isMap, isSeq } from 'yaml';
import { parseSheet } from '../../../files/sheet.ts';
import { readText } from '../../../files/text.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { IMPORT_LIMITS, ImportError } from '../../kit/import/table.ts';
import { isHeader } from './columns.ts';
import { type CallsFlags, optionsOf } from './flags.ts';
import { type Imported, importCalls } from './import.ts';

export type { Imported };

export async function importCallsFile(file: string, flags: CallsFlags): Promise<Imported> {
  return importCallsText(await readText(file, IMPORT_LIMITS.fileBytes), file, flags);
}

export function importCallsText(text: string, file: string, flags: CallsFlags): Imported {
  const options = optionsOf(flags);
  const header = {
    matches: (names: string[]) => isHeader(names, options.columns),
    wanted: 'columns that are known. Name them, as in --column received=NAME --column lat=NAME --column lon=NAME.',
  };
  const sheet = parseSheet(text, file, header, { rows: IMPORT_LIMITS.rows, advice: 'Export a shorter period.' });
  try {
    return importCalls(sheet, options);
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    throw new Refusal('invalid', `${file}${error.line === null ? '' : `:${error.line}`}: ${error.message}`);
  }
}

/** The scenario's file. In YAML each unit and each call takes one line, so that it is easy to edit. */
export function scenarioText(scenario: Imported['scenario'], format: 'yaml' | 'json'): string {
  const text = format === 'json' ? `${JSON.stringify(scenario)}\n` : yamlOf(scenario);
  if (Buffer.byteLength(text) <= LIMITS.scenarioBytes) return text;
  throw new Refusal('invalid', `The scenario would be over ${LIMITS.scenarioBytes} bytes. Pick one day with --day.`);
}

function yamlOf(scenario: Imported['scenario']): string {
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  for (const list of [document.get('units'), document.get('script')].filter(isSeq)) {
    for (const item of list.items.filter(isMap)) item.flow = true;
  }
  return document.toString({ lineWidth: 0 });
}
