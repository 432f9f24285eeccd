import { Refusal } from '../../protocol/refusal.ts';
import { SimulatorFault } from '../../simulator/faults.ts';
import type { Store } from '../../store/store.ts';
import { type Judgement, kindOfJudge } from './judge/judge.ts';
import type { Subject } from './score.ts';
import { type ScorerSources, subjectOf } from './scorer.ts';
import type { CaseRequest, JudgedOutput, LabelRequest } from './shapes.ts';
import { evaluationOf } from './store/index.ts';
import type { Label } from './store/labels.ts';
import { INCIDENTS, type Output } from './store/outputs.ts';

async function requireOutput(store: Store, id: string): Promise<Output> {
  const output = await evaluationOf(store).outputs.find(id);
  if (!output) throw new Refusal('not-found', `There is no output "${id}".`);
  return output;
}

/** Null for a turn whose record the simulator at hand cannot follow. */
export function readableSubject(sources: ScorerSources, output: Output): Promise<Subject | null> {
  return subjectOf(sources, output, true).catch((error: unknown) => {
    if (error instanceof SimulatorFault) return null;
    throw error;
  });
}

/** `blind` leaves out every verdict and label. */
export async function describeOutput(sources: ScorerSources, id: string, blind: boolean): Promise<JudgedOutput> {
  const { store } = sources;
  const { scores, labels, caseSets, paidCalls } = evaluationOf(store);
  const output = await requireOutput(store, id);
  const subject = await readableSubject(sources, output);
  const assessments: JudgedOutput['assessments'] = [];
  for (const { policy, judge, scores: given, callKey } of blind ? [] : await scores.ofOutput(id)) {
    const paid = callKey === null ? null : await paidCalls.find<Judgement>(callKey);
    const call = paid?.call ? { system: paid.call.system, user: paid.call.user, reply: paid.call.reply } : null;
    if (given.length > 0) assessments.push({ policy, judge, judgeKind: kindOfJudge(judge), scores: given, call });
  }
  return {
    id,
    source: output.source,
    name: output.name,
    turn: output.turn,
    output: output.subject.output,
    context: subject?.context ?? null,
    unverified: subject?.unverified ?? [],
    assessments,
    labels: blind ? [] : (await labels.ofOutput(id)).map(({ outputId: _id, ...label }) => label),
    caseSets: blind ? [] : (await caseSets.list(id)).map(({ name }) => name),
  };
}

/** Gives the time of the first attempt. */
async function claim(store: Store, kind: string, id: string, body: unknown, by: string): Promise<string> {
  const claimed = await store.writes.claim({ kind, id, body, by, memo: null });
  if (!claimed) throw new Refusal('conflict', `The id "${id}" was already used for something else. Choose another.`);
  return claimed.at;
}

/** A label stands beside the judge's verdict and any earlier label, and erases neither. */
export async function labelOutput(
  store: Store,
  outputId: string,
  request: LabelRequest,
  by: string,
  ownCriteria: string[],
): Promise<void> {
  await requireOutput(store, outputId);
  const given = Object.entries(request.labels);
  const scored = (await evaluationOf(store).scores.ofOutput(outputId)).flatMap(({ scores }) =>
    scores.map(({ criterion }) => criterion),
  );
  const known = [...new Set([...ownCriteria, ...scored])];
  if (given.length === 0 || given.some(([criterion]) => !known.includes(criterion))) {
    throw new Refusal('invalid', `labels: give pass or fail for one or more of ${known.join(', ')}.`);
  }
  const { id, blind, reason } = request;
  const at = await claim(store, 'label', id, { outputId, request }, by);
  const kind = blind ? 'blind' : 'review';
  await evaluationOf(store).labels.add(
    given.map(([criterion, verdict]): Label => ({ outputId, criterion, id, verdict, kind, reason, by, at })),
  );
}

export async function addToCaseSet(
  sources: ScorerSources,
  set: string,
  { id, outputId }: CaseRequest,
  by: string,
): Promise<void> {
  const { store } = sources;
  const output = await requireOutput(store, outputId);
  if ((await evaluationOf(store).labels.ofOutput(outputId)).length === 0) {
    throw new Refusal('invalid', 'This output has no label. Label it first, so that the case has a right answer.');
  }
  const subject = await readableSubject(sources, output);
  if (!subject) throw new Refusal('conflict', "This version of the simulator cannot rebuild the agent's view.");
  await claim(store, 'case', id, { set, outputId }, by);
  // Pruning spares the spans and transcripts of a round that is held.
  if (output.turn) await store.spans.hold(holderOf(set, outputId), output.turn.incidentId, output.turn.round);
  const name = output.source === INCIDENTS ? output.name : `${output.name}@${outputId.slice(0, 6)}`;
  await evaluationOf(store).caseSets.add(set, outputId, { ...subject, id: name }, by);
}

export async function removeFromCaseSet(store: Store, set: string, outputId: string): Promise<void> {
  await evaluationOf(store).caseSets.remove(set, outputId);
  await store.spans.release(holderOf(set, outputId));
}

function holderOf(set: string, outputId: string): string {
  return `case:${set}/${outputId}`;
}
