/** The JSON that a reply gives as its answer. */
export interface FoundJson {
  value: unknown;
  /** As the model wrote it. */
  source: string;
  /** Whether the reply has prose beside it, apart from reasoning in its tags. */
  amidProse: boolean;
}

const REASONING = /^\s*<(think|thinking|reasoning)>[\s\S]*?(?:<\/\1>|$)/i;
/** Some chat templates write the opening tag themselves. No string of JSON can hold a tag that begins a line. */
const REASONING_NOT_OPENED = /^(?:[\s\S]*?\n|[^{`]*?)<\/think>/i;
/** A fence closes at the end of a line, where no string of JSON can end. */
const FENCE = /```([a-z\d]*)([\s\S]*?)```(?=[ \t]*(?:\r?\n|$))/gi;
const OBJECT_START = /^[ \t]*\{/gm;
/** Of fences, and of places where an object may start. Each costs a pass over the reply. */
const MOST_TRIED = 200;

/**
 * Finds the answer in a reply: all of it, its one Markdown fence of JSON, or an object that begins a line and ends the
 * reply. What a model drafts while it reasons, or mentions in a sentence, is no answer. Nor is one of several.
 */
export function findJson(reply: string): FoundJson | null {
  const whole = parsed(reply);
  if (whole) return { ...whole, amidProse: false };
  const text = reply.replace(REASONING.test(reply) ? REASONING : REASONING_NOT_OPENED, '').trim();
  if (text.split('```').length > MOST_TRIED) return null;
  const fenced = [...text.matchAll(FENCE)].flatMap(([fence, language = '', inner = '']) => {
    const found = /^(json.?)?$/i.test(language) && parsed(inner);
    return found ? { ...found, amidProse: fence !== text } : [];
  });
  const [only, another] = [...fenced, ...closingObject(text)];
  return only && !another ? only : null;
}

/** Whether an answer only repeats JSON that someone else wrote, however it is spaced. */
export function isCopiedFrom({ source }: FoundJson, texts: string[]): boolean {
  const bare = (text: string): string => text.replace(/\s/g, '');
  return texts.some((text) => bare(text).includes(bare(source)));
}

function closingObject(text: string): FoundJson[] {
  for (const { index } of [...text.matchAll(OBJECT_START)].slice(0, MOST_TRIED)) {
    const found = parsed(text.slice(index));
    if (found) return [{ ...found, amidProse: index > 0 }];
  }
  return [];
}

function parsed(source: string): Omit<FoundJson, 'amidProse'> | null {
  try {
    return { value: JSON.parse(source), source };
  } catch {
    return null;
  }
}
