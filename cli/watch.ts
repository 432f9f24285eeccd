import { access, constants, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { exportRecord } from '../service/export.ts';
import { followToRest } from '../service/follow.ts';
import type { Muster } from '../service/muster.ts';
import { Refusal } from '../service/refusal.ts';
import { summarise } from '../service/summary.ts';
import { conclusionLines } from './conclude.ts';
import { Narrator } from './narrate.ts';
import { colour, inert, print, printJson } from './output.ts';

export interface WatchOptions {
  record?: string;
  json?: boolean;
}

/** Finds out before the run, not after it, that the record has nowhere to go. */
export async function requireWritable(file: string | undefined, option = '--record'): Promise<void> {
  if (file === undefined) return;
  const existing = await stat(file).catch(() => null);
  if (existing?.isDirectory()) throw new Refusal('invalid', `${file}: is a folder. Give ${option} a file.`);
  await access(existing ? file : dirname(file), constants.W_OK).catch(() => {
    throw new Refusal('invalid', `${file}: cannot be written. Check that its folder exists and is writable.`);
  });
}

/** Shows an incident from `afterSeq` until it closes or needs a person. */
export async function watch(
  muster: Muster,
  id: string,
  afterSeq: number,
  options: WatchOptions,
  stop: AbortSignal,
): Promise<void> {
  const { opening, scenario } = (await muster.store.situations.at(id)).setting;
  const narrator = new Narrator(opening.agents.map((agent) => agent.id));
  if (!options.json) {
    const kinds = [...new Set(opening.agents.map(({ kind }) => kind))].join(' and ');
    print(colour.bold(inert(scenario.name)));
    print(
      colour.dim(`A simulation. Incident ${id}, seed ${opening.seed}, ${opening.agents.length} agents (${kinds}).`),
    );
  }
  for await (const entry of followToRest(muster, id, afterSeq, stop)) {
    if (!options.json) narrator.lines(entry).forEach((line) => void print(line));
  }

  if (options.record !== undefined) await writeFile(options.record, exportRecord(muster, id));
  const summary = await summarise(muster, id);
  if (options.json) return printJson(summary);
  print(conclusionLines(summary).join('\n'));
  if (options.record !== undefined) print(colour.dim(`\nThe record is in ${inert(options.record)}.`));
}
