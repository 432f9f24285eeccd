import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import { type ModelSetup, modelAgent } from '../../agents/model/agent.ts';
import { PLACEHOLDERS, type PromptFile, Prompts, problemWith } from '../../agents/model/prompts.ts';
import { packagePath } from '../../files/package-path.ts';
import { readText } from '../../files/text.ts';
import { connectModel } from '../../models/call.ts';
import type { ModelKind, ModelSettings } from '../../models/settings.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Settings } from '../process/settings.ts';

const PROMPT_BYTES = 64 * 1024;

const TURN_PROMPTS = Object.entries(PLACEHOLDERS).map(
  ([name, placeholders]): PromptFile => ({
    name,
    placeholders,
    file: packagePath('agents', 'model', 'prompts', `${name}.md`),
  }),
);

/** One agent for each kind of model. */
export async function modelAgentsFor(settings: Settings): Promise<Record<ModelKind, Agent>> {
  const { claude, openai } = await modelSetupsFor(settings);
  return { claude: modelAgent(claude), openai: modelAgent(openai) };
}

/** The prompts are read now, so that a mistake in one stops the worker's start and not a turn. */
export async function modelSetupsFor(settings: Settings): Promise<Record<ModelKind, ModelSetup>> {
  const prompts = await readPrompts(settings);
  const setup = (own: ModelSettings): ModelSetup => ({ settings: own, callModel: connectModel(own), prompts });
  return { claude: setup(settings.models.claude), openai: setup(settings.models.openai) };
}

async function readPrompts({ promptsFolder, featurePrompts }: Settings): Promise<Prompts> {
  const prompts = [...TURN_PROMPTS, ...featurePrompts];
  const files = prompts.map(({ name }) => `${name}.md`);
  const own = promptsFolder === undefined ? new Map() : await promptFilesIn(promptsFolder, files);
  const texts = await Promise.all(
    prompts.map(async (prompt) => [prompt.name, await readPrompt(prompt, own.get(`${prompt.name}.md`) ?? prompt.file)]),
  );
  return new Prompts(Object.fromEntries(texts));
}

async function readPrompt(prompt: PromptFile, file: string): Promise<string> {
  const text = (await readText(file, PROMPT_BYTES)).replace(/\r\n?/g, '\n').trim();
  const problem = problemWith(prompt, text);
  if (problem) throw new Refusal('invalid', `${file}: ${problem}.`);
  return text;
}

/** By name in lower case. A misspelt file would otherwise be passed over in silence. */
async function promptFilesIn(folder: string, files: string[]): Promise<Map<string, string>> {
  const names = await readdir(folder).catch(() => {
    throw new Refusal('invalid', `MUSTER_PROMPTS names "${folder}", which is not a folder that can be read.`);
  });
  const prompts = names.filter((name) => /^[^.].*\.(md|txt)$/i.test(name) && !/^readme\./i.test(name));
  const stranger = prompts.find((name) => !files.includes(name.toLowerCase()));
  if (stranger) {
    throw new Refusal('invalid', `${join(folder, stranger)}: is not a prompt. Name it one of ${files.join(', ')}.`);
  }
  return new Map(prompts.map((name) => [name.toLowerCase(), join(folder, name)]));
}
