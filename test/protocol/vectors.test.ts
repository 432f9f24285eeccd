import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { viewJsonSchema } from '../../agents/remote/view-schema.ts';
import { isAuthentic } from '../../agents/remote/wire.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { packagePath } from '../../files/package-path.ts';
import { canonical, hashOf } from '../../protocol/canonical.ts';
import { envelopeOf, signMessage } from '../../protocol/compose.ts';
import { deriveSigner } from '../../protocol/signature.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { loadPreset } from '../../service/scenario/load.ts';

// python/tests/test_vectors.py holds the Python kit to the same file.

const read = (...path) => JSON.parse(readFileSync(packagePath(...path), 'utf8'));
const { secret, publicKey, values, turn } = read('test', 'fixtures', 'vectors.json');
const signer = deriveSigner(secret, 'remote');

it.each(values)('gives the shared text, hash and signature of $name', ({ json, ...expected }) => {
  const text = canonical(JSON.parse(json));
  expect({ canonical: text, hash: hashOf(JSON.parse(json)), signature: signer.sign(text) }).toEqual({
    ...expected,
    name: undefined,
  });
});

it('signs the shared turn', () => {
  const { request, speech, message } = turn;
  expect([signer.publicKey, isAuthentic(request), isAuthentic({ ...request, results: [] })]).toEqual([
    publicKey,
    true,
    false,
  ]);
  expect(signMessage(envelopeOf(request.view, speech, 0, speech.plan), signer)).toEqual(message);
});

it('publishes a JSON Schema that has every field of real views', async () => {
  const published = read('agents', 'remote', 'view.schema.json');
  expect(published).toEqual(viewJsonSchema());
  const views = [];
  const watching = {
    step: (view, ...rest) => views.push(JSON.parse(JSON.stringify(view))) && rulesAgent.step(view, ...rest),
  };
  for (const preset of ['table/clinic', 'ship/flood-and-fire', 'dispatch/hoax']) {
    const since = views.length;
    const incident = new InProcessIncident({
      ...(await loadPreset(preset, BUILT_IN_DOMAINS)),
      agentFor: () => watching,
    });
    await incident.run(() => views.length > since + 8);
  }
  const schema = z.fromJSONSchema(
    JSON.parse(JSON.stringify(published), (_key, part) =>
      part?.properties ? { ...part, additionalProperties: false } : part,
    ),
  );
  expect(views.some(({ messages }) => messages.length > 0)).toBe(true);
  for (const view of views) schema.parse(view);
});
