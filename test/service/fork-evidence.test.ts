import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readEvidence } from '../../cli/fork.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import { changesOf } from '../../service/incidents/fork.ts';
import { forkBodySchema } from '../../service/shapes/forks.ts';
import { scratch } from '../harness/files.ts';

it.each([
  '{ kind: road-closed, id: 012, road: 2.50 }',
  '- { Kind: road-closed, ID: 012, Road: 2.50 }',
  '- { AtSeconds: 60.0, Evidence: { kind: road-closed, id: 012, road: 2.50 } }',
])('the names in the evidence file %s stay as they were typed', async (text) => {
  const { evidence, typedEvidence } = await readEvidence(join(scratch({ 'e.yaml': text }), 'e.yaml'));
  const request = { ...forkBodySchema.parse({ id: 'f', at: 1, evidence }), typedEvidence };
  const changes = changesOf(request, { domain: wildfire, opening: { agents: [] } } as unknown as Setting);
  expect(changes.evidence).toMatchObject([{ evidence: { id: '012', road: '2.50' } }]);
});
