import { hashOf } from '../../protocol/canonical.ts';

const SITUATION = ['exchange', 'maxExchanges', 'stateVersion', 'observations', 'targets', 'table', 'inbox'] as const;

/** Each prompt's file is `NAME.md`. Users' own files rely on these names and placeholders. */
const PLACEHOLDERS = {
  system: [],
  role: ['you', 'roster', 'rule'],
  world: ['world'],
  memory: ['memory'],
  turn: [...SITUATION, 'shortlist'],
  vote: SITUATION,
  repair: ['problems'],
  advisory: ['notice', 'failed'],
} as const;

export type PromptName = keyof typeof PLACEHOLDERS;
export const PROMPT_NAMES = Object.keys(PLACEHOLDERS) as PromptName[];

const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

/** What is wrong with a prompt's text, or null. */
export function problemWith(name: PromptName, text: string): string | null {
  if (text.trim() === '') return 'is empty. Write the prompt, or remove the file to use the built-in one';
  const known: readonly string[] = PLACEHOLDERS[name];
  const stranger = [...text.matchAll(PLACEHOLDER)].find(([, word = '']) => !known.includes(word));
  if (!stranger) return null;
  const offered = known.map((word) => `{{${word}}}`).join(', ') || 'none';
  return `has the unknown placeholder ${stranger[0]}. It may use ${offered}`;
}

export class Prompts {
  /** Of all the texts, so that it names their version and not one turn's data. */
  readonly hash: string;
  readonly texts: Record<PromptName, string>;

  constructor(texts: Record<PromptName, string>) {
    this.texts = texts;
    this.hash = hashOf(texts);
  }

  /** One pass, so a placeholder inside a value stays as it is. */
  fill<Name extends PromptName>(
    name: Name,
    values: Record<(typeof PLACEHOLDERS)[Name][number], string | number>,
  ): string {
    const byName: Record<string, string | number> = values;
    return this.texts[name].replace(PLACEHOLDER, (_whole, word: string) => String(byName[word]));
  }
}
