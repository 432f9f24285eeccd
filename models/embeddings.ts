import { z } from 'zod';

/** A turn may be waiting, and the words alone will do. */
const TIMEOUT_MS = 5_000;
const MAX_DIMENSIONS = 8_192;

export const embeddingsVariables = z.object({
  MUSTER_EMBEDDINGS_URL: z.url({ protocol: /^https?$/ }).optional(),
  MUSTER_EMBEDDINGS_MODEL: z.string().trim().max(200).default('default'),
  MUSTER_EMBEDDINGS_KEY: z.string().trim().optional(),
});

export interface EmbeddingsSettings {
  url: string;
  model: string;
  apiKey: string | undefined;
}

export function embeddingsSettings(given: z.infer<typeof embeddingsVariables>): EmbeddingsSettings | null {
  const { MUSTER_EMBEDDINGS_URL: url, MUSTER_EMBEDDINGS_MODEL: model, MUSTER_EMBEDDINGS_KEY: apiKey } = given;
  return url ? { url, model, apiKey } : null;
}

const answerSchema = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1).max(MAX_DIMENSIONS) })),
});

/** For an endpoint in the style of `POST /v1/embeddings`. An error never repeats its answer, which may quote the key. */
export interface Embedder {
  model: string;
  /** One vector for each text, in order. */
  embed(texts: string[]): Promise<number[][]>;
}

export function embedderFor({ url, model, apiKey }: EmbeddingsSettings): Embedder {
  const failure = (what: string): Error => new Error(`The endpoint in MUSTER_EMBEDDINGS_URL ${what}.`);
  return {
    model,
    async embed(texts) {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', ...(apiKey && { Authorization: `Bearer ${apiKey}` }) },
        body: JSON.stringify({ model, input: texts }),
        redirect: 'error',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch(() => {
        throw failure(`could not be reached, or took over ${TIMEOUT_MS / 1_000} s`);
      });
      const { data } = answerSchema.safeParse(await response.json().catch(() => null)).data ?? {};
      if (!response.ok) throw failure(`answered with status ${response.status}`);
      if (data?.length !== texts.length) throw failure('did not answer with an embedding for each text');
      return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    },
  };
}
