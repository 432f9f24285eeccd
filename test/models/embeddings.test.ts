import { expect, it } from 'vitest';
import { readSettings } from '../../features/index.ts';
import { embedderFor } from '../../models/embeddings.ts';
import { embeddings } from '../harness/loopback.ts';

const TEXTS = Array.from({ length: 70 }, (_none, index) => 'x'.repeat(index + 1));

/** Its vector for a text is that text's length. */
async function limited(refusal, env = {}) {
  const endpoint = await embeddings();
  endpoint.answer = ({ body }) => {
    const { input } = JSON.parse(body);
    return refusal(input) || [200, { data: input.map((text, index) => ({ index, embedding: [text.length] })) }];
  };
  const sizes = () => endpoint.requests.map(({ body }) => JSON.parse(body).input.length);
  return { sizes, embedder: embedderFor(readSettings({ ...endpoint.env, ...env }).embeddings) };
}

it.each([
  [{}, [32, 32, 6]],
  [{ MUSTER_EMBEDDINGS_BATCH: '50' }, [50, 20]],
])('a request holds no more texts than the batch: %j', async (env, expected) => {
  const { embedder, sizes } = await limited(() => null, env);
  expect((await embedder.embed(TEXTS)).flat()).toEqual(TEXTS.map(({ length }) => length));
  expect(sizes()).toEqual(expected);
});

it('an endpoint with a lower limit gets smaller requests', async () => {
  const { embedder } = await limited((input) => input.length > 10 && [413, {}]);
  expect((await embedder.embed(TEXTS)).flat()).toEqual(TEXTS.map(({ length }) => length));
});

it('a text that is too long is embedded by its beginning, and holds up no other', async () => {
  const tooLong = [500, { error: { message: 'input is too large to process' } }];
  const { embedder } = await limited((input) => input.some(({ length }) => length > 600) && tooLong);
  expect((await embedder.embed(['a', 'x'.repeat(2_000), 'abc'])).flat()).toEqual([1, 500, 3]);
});

it('an endpoint that refuses everything is soon given up on', async () => {
  const { embedder, sizes } = await limited(() => [400, {}]);
  await expect(embedder.embed(TEXTS)).rejects.toThrow('answered with status 400');
  expect(sizes()).toEqual([32, 16, 8, 4, 2, 1]);
});
