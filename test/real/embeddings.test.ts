import { describe, expect, it } from 'vitest';
import { readSettings } from '../../features/index.ts';
import { embedderFor } from '../../models/embeddings.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { openServer } from '../harness/server.ts';
import { lacksInstallers } from './install.ts';
import { useEmbeddings } from './servers.ts';

const cosine = (a, b) => a.reduce((sum, part, index) => sum + part * b[index], 0) / Math.hypot(...a) / Math.hypot(...b);

describe.skipIf(lacksInstallers)('embeddings served by llama.cpp', () => {
  const endpoint = useEmbeddings();

  it('find a memory by a word that it does not have', async () => {
    const api = await openServer({ env: endpoint.env });
    const evidence = { id: 'a', kind: 'official-alert', identifier: 'a', sender: 'County', event: 'Flood' };
    await api.start('i', { ...HAMLET, script: [{ atSeconds: 60, evidence }] }, { status: 'closed' });
    const { memories } = await api.until('/memory?q=flash+inundation+warning', {
      method: 'fused',
      embeddings: { waiting: 0 },
    });
    expect(memories[0]).toMatchObject({ text: 'Official alert from County: Flood.', foundBy: ['meaning'] });
  });

  it('come in order for more texts than a request holds, with one that is too long for the model', async () => {
    const texts = Array.from({ length: 40 }, (_none, index) => `Bus ${index} is late.`);
    texts[35] = 'The river has burst its banks. '.repeat(80);
    const embedder = embedderFor(readSettings(endpoint.env).embeddings);
    const alone = await fetch(endpoint.env.MUSTER_EMBEDDINGS_URL, {
      method: 'POST',
      body: JSON.stringify({ input: [texts[35]] }),
    });
    expect(alone.ok).toBe(false);

    const [vectors, [flood]] = [await embedder.embed(texts), await embedder.embed(['A flood'])];
    const likeness = vectors.map((vector) => cosine(vector, flood));
    expect([vectors.length, likeness.indexOf(Math.max(...likeness))]).toEqual([40, 35]);
  });
});
