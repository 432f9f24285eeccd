import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetchModel } from '../features/evaluation/judge/local/model-files.ts';
import type { Question } from '../features/evaluation/judge/local/questions.ts';
import { openReader } from '../features/evaluation/judge/local/reader.ts';
import { evaluationSettings } from '../features/evaluation/settings.ts';
import { readSettings } from '../features/index.ts';
import { hashOf } from '../protocol/canonical.ts';

export interface Example {
  question: Question<string>;
  /** Whether it has what its classifier is to find. */
  fails: boolean;
  /** Cross-validation keeps a group together. */
  group: number;
}

/** Has the model read each head's examples into the folder that the command line names. */
export async function writeReadings(examples: Record<string, Example[]>): Promise<void> {
  const [folder] = process.argv.slice(2);
  if (!folder) throw new Error('Give a folder for the readings.');
  mkdirSync(folder, { recursive: true });
  const { source } = evaluationSettings(readSettings(process.env));
  await fetchModel(source);
  const read = await openReader(source.folder, 1);

  for (const [head, all] of Object.entries(examples)) {
    const index = [];
    for (const { question, fails, group } of all) {
      const file = `${hashOf([question.premise, question.hypothesis])}.f32`;
      if (!existsSync(join(folder, file))) {
        const states = await read(question);
        if (!states) throw new Error(`Too long to read: ${question.hypothesis}`);
        writeFileSync(join(folder, file), states);
      }
      index.push({ file, fails, group, hints: question.hints });
    }
    writeFileSync(join(folder, `${head}.json`), JSON.stringify(index));
    console.log(`${head}: ${all.length} cases`);
  }
}
