import { z } from 'zod';
import { findJson } from './json.ts';

/** A turn may be waiting, and the words alone will do. */
export const EMBEDDING_TIMEOUT_MS = 5_000;
/** No model refuses a text of this many characters for its length. */
const SHORTEST_CUT = 128;
const MAX_DIMENSIONS = 8_192;

export const embeddingsVariables = z.object({
  MUSTER_EMBEDDINGS_URL: z.url({ protocol: /^https?$/ }).optional(),
  MUSTER_EMBEDDINGS_MODEL: z.string().trim().max(200).default('default'),
  MUSTER_EMBEDDINGS_KEY: z.string().trim().optional(),
  /** Text Embeddings Inference takes no more than the default. */
  MUSTER_EMBEDDINGS_BATCH: z.coerce.number().int().min(1).max(128).default(32),
});

export interface EmbeddingsSettings {
  url: string;
  model: string;
  apiKey: string | undefined;
  batch: number;
}

export function embeddingsSettings(given: z.infer<typeof embeddingsVariables>): EmbeddingsSettings | null {
  const { MUSTER_EMBEDDINGS_URL: url, MUSTER_EMBEDDINGS_MODEL: model, MUSTER_EMBEDDINGS_KEY: apiKey } = given;
  return url ? { url, model, apiKey, batch: given.MUSTER_EMBEDDINGS_BATCH } : null;
}

const answerSchema = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1).max(MAX_DIMENSIONS) })),
});

/** For an endpoint in the style of `POST /v1/embeddings`. An error never repeats its answer, which may quote the key. */
export interface Embedder {
  model: string;
  /** How many texts one request should have. It falls when the endpoint is too slow for so many. */
  readonly batch: number;
  /** One vector for each text, in order. Of a text that is too long for the model, only the beginning counts. */
  embed(texts: string[]): Promise<number[][]>;
}

/** The endpoint may take less. */
class TooMuch extends Error {}
class TooSlow extends Error {}

export function embedderFor(settings: EmbeddingsSettings): Embedder {
  let { batch } = settings;

  async function embed(texts: string[]): Promise<number[][]> {
    const vectors: number[][] = [];
    while (vectors.length < texts.length) {
      const [first = '', ...others] = texts.slice(vectors.length, vectors.length + batch);
      vectors.push(...(others.length > 0 ? await embedSeveral([first, ...others]) : [await embedOne(first)]));
    }
    return vectors;
  }

  /** A refusal does not say whether there were too many texts or one was too long, so each half is tried. */
  async function embedSeveral(texts: string[]): Promise<number[][]> {
    const half = Math.ceil(texts.length / 2);
    try {
      return await post(settings, texts);
    } catch (error) {
      if (error instanceof TooSlow) batch = Math.min(batch, half);
      if (!(error instanceof TooMuch)) throw error;
      return [...(await embed(texts.slice(0, half))), ...(await embed(texts.slice(half)))];
    }
  }

  async function embedOne(text: string): Promise<number[]> {
    try {
      return (await post(settings, [text]))[0] ?? [];
    } catch (error) {
      const letters = [...text];
      if (!(error instanceof TooMuch) || letters.length <= SHORTEST_CUT) throw error;
      return embedOne(letters.slice(0, letters.length / 2).join(''));
    }
  }

  return {
    model: settings.model,
    get batch() {
      return batch;
    },
    embed,
  };
}

async function post({ url, model, apiKey }: EmbeddingsSettings, texts: string[]): Promise<number[][]> {
  const words = (what: string): string => `The endpoint in MUSTER_EMBEDDINGS_URL ${what}.`;
  const signal = AbortSignal.timeout(EMBEDDING_TIMEOUT_MS);
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(apiKey && { Authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({ model, input: texts }),
    redirect: 'error',
    signal,
  }).catch(() => {
    throw new (signal.aborted ? TooSlow : Error)(
      words(`could not be reached, or took over ${EMBEDDING_TIMEOUT_MS / 1_000} s`),
    );
  });
  const body = await response.text().catch(() => '');
  if (!response.ok) {
    // llama.cpp answers a text that is too long with a 500, which only its words tell from any other.
    const isTooMuch = [400, 413, 422].includes(response.status) || /too large/i.test(body);
    throw new (isTooMuch ? TooMuch : Error)(words(`answered with status ${response.status}`));
  }
  const { data } = answerSchema.safeParse(findJson(body)?.value).data ?? {};
  if (data?.length !== texts.length) throw new Error(words('did not answer with an embedding for each text'));
  return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
}
