import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { packagePath } from '../../../files/package-path.ts';
import type { CallModel } from '../../../models/call.ts';
import { findJson, isCopiedFrom } from '../../../models/json.ts';
import type { ModelSettings } from '../../../models/settings.ts';
import type { Reader } from './reader.ts';

const PROMPT_FILE = packagePath('features', 'dispatcher', 'readers', 'prompt.md');
/** A caller is waiting, so a slower model is passed over. */
const PATIENCE_MS = 15_000;
const ANSWERS = ['affirms', 'denies', 'neither'] as const;

export function chatReader(settings: ModelSettings, callModel: CallModel): Reader {
  return {
    kind: settings.kind,
    async weigh(words, statements) {
      const each = <Value>(value: (text: string) => Value): Record<string, Value> =>
        Object.fromEntries(statements.map(({ id, text }) => [id, value(text)]));
      const shape = JSON.stringify(each(() => ANSWERS.join(' | ')));
      const { failure, text } = await callModel(
        {
          model: settings.model,
          system: `${await readFile(PROMPT_FILE, 'utf8')}\nAnswer with JSON alone: ${shape}`,
          messages: [{ role: 'user', content: JSON.stringify({ words, statements: each((said) => said) }) }],
          answer: z.object(each(() => z.enum(ANSWERS))),
        },
        { signal: AbortSignal.timeout(Math.min(PATIENCE_MS, settings.timeoutMs)) },
      );
      if (failure) throw new Error(failure.detail);
      const found = findJson(text);
      const answers = z.object(each(() => z.string().toLowerCase().pipe(z.enum(ANSWERS)))).safeParse(found?.value).data;
      if (!found || !answers || isCopiedFrom(found, [words])) throw new Error('Its reply is not an answer.');
      return statements.map(({ id }) => ({
        affirms: Number(answers[id] === 'affirms'),
        denies: Number(answers[id] === 'denies'),
      }));
    },
  };
}
