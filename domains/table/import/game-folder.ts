import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Source } from '../../../files/document.ts';
import { suggest } from '../../../files/spelling.ts';
import { readText } from '../../../files/text.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { GameError, gameScenario, issueName, readScoreSheet, readSeats, type ScoreSheet, type Seat } from '../game.ts';
import { TABLE_LIMITS } from '../schema.ts';

const GAME_FILE_BYTES = 64 * 1024;

type Party = Seat & ScoreSheet & { path: string };

export async function isGameFolder(folder: string): Promise<boolean> {
  return (await findIn(folder, 'scores_files')) !== null;
}

export async function readGameFolder(folder: string): Promise<Source> {
  const config = await findIn(folder, 'config.txt');
  const scoresFolder = await findIn(folder, 'scores_files');
  if (!config || !scoresFolder) {
    throw new Refusal(
      'invalid',
      `${folder}: a game folder needs config.txt and scores_files/, and a Genius folder its XML files. To run a scenario file, name the file.`,
    );
  }
  const seats = await readAs(config, readSeats);
  if (seats.length > TABLE_LIMITS.parties) {
    throw new Refusal('invalid', `${config}: lists ${seats.length} parties, and the limit is ${TABLE_LIMITS.parties}.`);
  }
  const parties: Party[] = [];
  for (const seat of seats) {
    const name = `${seat.file.replace(/\.txt$/i, '')}.txt`;
    const path = await findIn(scoresFolder, name);
    if (!path) {
      const fix = suggest(name, await readdir(scoresFolder));
      throw new Refusal('invalid', `${config}:${seat.line}: file: scores_files has no "${name}". ${fix}`);
    }
    parties.push({ ...seat, ...(await readAs(path, readScoreSheet)), file: basename(path), path });
  }
  return { value: gameScenario(basename(resolve(folder)), parties), locate: (path) => locate(config, parties, path) };
}

/** Only what the folder lists can match, so a name in the config cannot lead outside it. */
async function findIn(folder: string, name: string): Promise<string | null> {
  const names = await readdir(folder).catch((): string[] => []);
  const found = names.includes(name) ? name : names.find((other) => other.toLowerCase() === name.toLowerCase());
  return found ? join(folder, found) : null;
}

async function readAs<Result>(file: string, read: (text: string) => Result): Promise<Result> {
  const text = await readText(file, GAME_FILE_BYTES);
  try {
    return read(text);
  } catch (error) {
    throw error instanceof GameError ? new Refusal('invalid', `${file}:${error.line}: ${error.message}`) : error;
  }
}

function locate(config: string, parties: Party[], [section, index, field, issue]: readonly PropertyKey[]): string {
  const party = parties[section === 'parties' ? Number(index) : 0];
  if (!party || section === 'rule') return `${config}:1`;
  if (field === 'id' || field === 'name') return `${config}:${party.line}`;
  const row = party.issues.find((_row, at) => issueName(at) === issue) ?? party.issues.at(-1);
  return `${party.path}:${row?.line ?? 1}`;
}
