import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent } from '../agents/agent.ts';
import { claudeAgent } from '../agents/claude/agent.ts';
import { connectModel } from '../agents/claude/model.ts';
import { PROMPT_NAMES, type PromptName, Prompts, problemWith } from '../agents/claude/prompts.ts';
import { packagePath } from '../temporal/package-path.ts';
import { readText } from './read-text.ts';
import { Refusal } from './refusal.ts';
import type { Settings } from './settings.ts';

const PROMPT_BYTES = 64 * 1024;
const FILES = PROMPT_NAMES.map((name) => `${name}.md`);

/** The prompts are read now, so that a mistake in one stops the worker's start and not a turn. */
export async function claudeFor({ model, claude }: Settings): Promise<Agent> {
  const own = claude.promptsFolder === undefined ? new Map() : await promptFilesIn(claude.promptsFolder);
  const texts = await Promise.all(
    PROMPT_NAMES.map(async (name) => [name, await readPrompt(name, own.get(`${name}.md`))]),
  );
  return claudeAgent({ ...claude, callModel: connectModel(model), prompts: new Prompts(Object.fromEntries(texts)) });
}

async function readPrompt(name: PromptName, own: string | undefined): Promise<string> {
  const file = own ?? packagePath('agents', 'claude', 'prompts', `${name}.md`);
  const text = (await readText(file, PROMPT_BYTES)).replace(/\r\n?/g, '\n').trim();
  const problem = problemWith(name, text);
  if (problem) throw new Refusal('invalid', `${file}: ${problem}.`);
  return text;
}

/** By name in lower case. A misspelt file would otherwise be passed over in silence. */
async function promptFilesIn(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder).catch(() => {
    throw new Refusal('invalid', `MUSTER_PROMPTS names "${folder}", which is not a folder that can be read.`);
  });
  const prompts = names.filter((name) => /^[^.].*\.(md|txt)$/i.test(name) && !/^readme\./i.test(name));
  const stranger = prompts.find((name) => !FILES.includes(name.toLowerCase()));
  if (stranger) {
    throw new Refusal('invalid', `${join(folder, stranger)}: is not a prompt. Name it one of ${FILES.join(', ')}.`);
  }
  return new Map(prompts.map((name) => [name.toLowerCase(), join(folder, name)]));
}
