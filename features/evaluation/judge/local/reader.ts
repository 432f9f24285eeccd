import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import ort from 'onnxruntime-node';
import { packagePath } from '../../../../files/package-path.ts';

const GRAPH = packagePath('features', 'evaluation', 'judge', 'local', 'graph.onnx');
const MOST_TOKENS = 512;

/** Two texts, as an entailment model takes them: does the first bear out the second? */
export interface Pair {
  premise: string;
  hypothesis: string;
}

/** The model's states on reading a pair, two rows a layer, or null if the pair is too long to read whole. */
export type Read = (pair: Pair) => Promise<Float32Array | null>;

/** It computes on the calling thread, so call it only in a process of its own. */
export async function openReader(folder: string, threads: number): Promise<Read> {
  const json = async (name: string): Promise<object> => JSON.parse(await readFile(join(folder, name), 'utf8'));
  const tokenizer = new Tokenizer(await json('tokenizer.json'), await json('tokenizer_config.json'));
  const session = await ort.InferenceSession.create(await graphIn(folder), { intraOpNumThreads: threads });
  return async ({ premise, hypothesis }) => {
    const { ids } = tokenizer.encode(premise, { text_pair: hypothesis });
    if (ids.length > MOST_TOKENS) return null;
    const { states } = await session.run({ tokens: new ort.Tensor(BigInt64Array.from(ids, BigInt)) });
    return states?.data as Float32Array;
  };
}

/** The runtime looks for the weights beside the graph that names them. */
async function graphIn(folder: string): Promise<string> {
  const hash = createHash('sha256').update(await readFile(GRAPH));
  const copy = join(folder, `graph-${hash.digest('hex').slice(0, 8)}.onnx`);
  if (existsSync(copy)) return copy;
  const unfinished = `${copy}.${randomUUID()}`;
  await copyFile(GRAPH, unfinished);
  await rename(unfinished, copy);
  return copy;
}
