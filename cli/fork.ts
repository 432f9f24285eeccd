import { z } from 'zod';
import { parseDocument } from '../files/document.ts';
import { tidy } from '../files/shape.ts';
import { readText } from '../files/text.ts';
import { LIMITS } from '../protocol/limits.ts';
import { describeIssues } from '../protocol/message.ts';
import { Refusal } from '../protocol/refusal.ts';
import { requireModelKey } from '../service/agents/model-key.ts';
import { tryAgain } from '../service/incidents/decide.ts';
import { forkIncident, scenarioOfFork } from '../service/incidents/fork.ts';
import { requireIncident } from '../service/process/archive.ts';
import { type ForkBody, forkBodySchema } from '../service/shapes/forks.ts';
import { withWorker } from './lifetime.ts';
import { requireWritable } from './out-file.ts';
import { userName } from './user.ts';
import { type WatchOptions, watch } from './watch.ts';

export interface ForkOptions
  extends WatchOptions,
    Pick<ForkBody, 'id' | 'at' | 'without' | 'choose' | 'reason' | 'agents'> {
  /** The name of a file. */
  evidence?: string;
}

export async function runFork(parentId: string, options: ForkOptions): Promise<void> {
  const { record, json: _json, evidence: file, ...given } = options;
  const { evidence, typedEvidence } = file === undefined ? {} : await readEvidence(file);
  const parsed = forkBodySchema.safeParse({ ...given, evidence });
  if (!parsed.success) throw new Refusal('invalid', describeIssues(parsed.error));
  await requireWritable(record, '--record');
  const { id, agents } = parsed.data;
  await withWorker(async (muster, stop) => {
    await requireIncident(muster, parentId);
    requireModelKey(scenarioOfFork(await muster.simulators.setting(parentId), agents), agents, process.env);
    const by = userName();
    if ((await forkIncident(muster, parentId, { ...parsed.data, typedEvidence, by })) === 'resumed')
      await tryAgain(muster, id, by, stop);
    await watch(muster, id, 0, options, stop);
  }, id);
}

export async function readEvidence(file: string): Promise<{ evidence: unknown; typedEvidence: unknown }> {
  const schema = forkBodySchema.shape.evidence.unwrap();
  const source = parseDocument(await readText(file, LIMITS.scenarioBytes), file);
  const shape = [z.toJSONSchema(schema, { io: 'input' })];
  const evidence = tidy(source.value, shape);
  if (schema.safeParse(evidence).success) return { evidence, typedEvidence: tidy(source.typed, shape) };
  throw new Refusal(
    'invalid',
    `${file}: is not evidence. Write one piece, such as "{ kind: road-closed, road: mill-road }", or a list of 200 at most.`,
  );
}
