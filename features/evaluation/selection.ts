import { basename } from 'node:path';
import { hashOf } from '../../protocol/canonical.ts';
import { type Archive, requireIncident } from '../../service/process/archive.ts';
import type { Case } from './cases/case.ts';
import { readCaseFile, readCaseSet } from './cases/read.ts';
import { collectOutputs } from './collect.ts';
import { evaluationOf } from './store/index.ts';
import type { Label } from './store/labels.ts';
import { INCIDENTS, type Output, type OutputScope, outputId } from './store/outputs.ts';
import { keepFileSpans, readTraceFile, serviceOutputs } from './traces/select.ts';
import { serviceSource } from './traces/span.ts';

/** Without an id, every incident. */
export type EvaluationTarget =
  { file: string } | { traces: string } | { service: string } | { set: string } | { incidentId: string | undefined };

/** What is to be scored. The outputs and labels of cases are not in the store yet. */
export interface Selection {
  scope: OutputScope;
  outputs: Output[];
  labels: Label[];
  ignored: string[];
  /** Stores what else the target holds, such as a file's spans. A dry run does not call it. */
  keep?(): Promise<void>;
}

export async function select(
  archive: Archive,
  target: EvaluationTarget,
  criteria: string[],
  limit?: number,
): Promise<Selection> {
  const { store } = archive;
  if ('file' in target) {
    const { cases, ignored } = await readCaseFile(target.file, criteria);
    return { ...selectCases(`file:${basename(target.file)}`, cases, limit), ignored };
  }
  if ('traces' in target) {
    const read = await readTraceFile(target.traces);
    const { source, outputs, ignored } = read;
    return {
      scope: { source },
      outputs: outputs.slice(0, limit),
      labels: [],
      ignored,
      keep: () => keepFileSpans(store, read),
    };
  }
  if ('service' in target) {
    const outputs = await serviceOutputs(store, target.service, limit);
    return { scope: { source: serviceSource(target.service) }, outputs, labels: [], ignored: [] };
  }
  if ('set' in target) return selectCases(`set:${target.set}`, await readCaseSet(store, target.set), limit);

  const { incidentId } = target;
  if (incidentId !== undefined) await requireIncident(archive, incidentId);
  await collectOutputs(store, incidentId);
  const scope = { source: INCIDENTS, incidentId };
  const [outputs, labels] = await Promise.all([
    evaluationOf(store).outputs.list(scope, limit),
    evaluationOf(store).labels.of(scope),
  ]);
  return { scope, outputs, labels, ignored: [] };
}

/** Each edition of a file is a source of its own, so that its scores never stand beside another's text. */
function selectCases(name: string, all: Case[], limit: number | undefined): Selection {
  const source = `${name}@${hashOf(all).slice(0, 8)}`;
  const cases = all.slice(0, limit);
  const at = new Date().toISOString();
  const outputs = cases.map(({ id, subject }, position) => ({
    id: outputId(source, id),
    source,
    name: id,
    position,
    at,
    turn: null,
    subject,
  }));
  const labels = cases.flatMap(({ id, labels: given, reviewed }) =>
    Object.entries(given).map(
      ([criterion, verdict]): Label => ({
        outputId: outputId(source, id),
        criterion,
        id: 'file',
        verdict,
        kind: reviewed?.includes(criterion) ? 'review' : 'file',
        reason: '',
        by: name,
        at,
      }),
    ),
  );
  return { scope: { source }, outputs, labels, ignored: [] };
}
