import { hashOf } from '../../protocol/canonical.ts';

const SITUATION = ['exchange', 'maxExchanges', 'stateVersion', 'observations', 'targets', 'table', 'inbox'] as const;

/** Each prompt's file is `NAME.md`. Users' own files rely on these names and placeholders. */
export const PLACEHOLDERS = {
  system: [],
  role: ['you', 'roster', 'rule'],
  world: ['world'],
  tools: ['form'],
  memory: ['memory'],
  turn: [...SITUATION, 'shortlist'],
  vote: SITUATION,
  answer: ['moves'],
  choose: ['moves'],
  repair: ['problems'],
} as const;

export interface PromptFile {
  name: string;
  /** The path of the built-in text. */
  file: string;
  placeholders: readonly string[];
}

const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

/** What is wrong with a prompt's text, or null. */
export function problemWith({ placeholders: known }: PromptFile, text: string): string | null {
  if (text.trim() === '') return 'is empty. Write the prompt, or remove the file to use the built-in one';
  const stranger = [...text.matchAll(PLACEHOLDER)].find(([, word = '']) => !known.includes(word));
  if (!stranger) return null;
  const offered = known.map((word) => `{{${word}}}`).join(', ') || 'none';
  return `has the unknown placeholder ${stranger[0]}. It may use ${offered}`;
}

export class Prompts {
  /** Of all the texts, so that it names their version and not one turn's data. */
  readonly hash: string;
  readonly texts: Record<string, string>;

  constructor(texts: Record<string, string>) {
    this.texts = texts;
    this.hash = hashOf(texts);
  }

  /** One pass, so a placeholder inside a value stays as it is. */
  fill(name: string, values: Record<string, string | number>): string {
    const text = this.texts[name];
    if (text === undefined) throw new Error(`There is no prompt "${name}".`);
    return text.replace(PLACEHOLDER, (_whole, word: string) => String(values[word]));
  }
}
