import { Refusal } from '../../protocol/refusal.ts';
import { SimulatorFault } from '../../simulator/faults.ts';
import type { Store } from '../../store/store.ts';
import type { Write } from '../../store/writes.ts';
import { type Judgement, kindOfJudge } from './judge/judge.ts';
import type { Subject } from './score.ts';
import { type ScorerSources, subjectOf } from './scorer.ts';
import type { CaseRequest, JudgedOutput, LabelRequest } from './shapes.ts';
import { StandingLabels } from './standing.ts';
import { setOfSource } from './store/case-sets.ts';
import { evaluationOf } from './store/index.ts';
import type { Label } from './store/labels.ts';
import { INCIDENTS, type Output } from './store/outputs.ts';
import type { TracedAssessment } from './store/scores.ts';

async function requireOutput(store: Store, id: string): Promise<Output> {
  const output = await evaluationOf(store).outputs.find(id);
  if (!output) throw new Refusal('not-found', `There is no output "${id}".`);
  return output;
}

/** Each run of a case set has its own copy of a case. Labels are kept with the original, where every run finds them. */
async function originalOf(store: Store, output: Output): Promise<Output> {
  const set = setOfSource(output.source);
  const id = set === null ? null : await evaluationOf(store).caseSets.original(set, output.name);
  if (id === null) return output;
  // Its incident may have been erased. The set's copy then stands for it, with the labels that it had.
  return (await evaluationOf(store).outputs.find(id)) ?? { ...output, id };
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
  const { scores, labels, caseSets } = evaluationOf(store);
  const output = await requireOutput(store, id);
  const original = await originalOf(store, output);
  const subject = await readableSubject(sources, output);
  const assessments: JudgedOutput['assessments'] = [];
  for (const assessment of blind ? [] : await scores.ofOutput(id)) {
    const { policy, judge, scores: given } = assessment;
    if (given.length === 0) continue;
    const [call = null, ...earlierCalls] = await callsOf(store, assessment);
    assessments.push({ policy, judge, judgeKind: kindOfJudge(judge), scores: given, call, earlierCalls });
  }
  const given = blind ? [] : await labels.ofOutput(original.id);
  return {
    id,
    source: output.source,
    name: output.name,
    turn: output.turn,
    span: output.span ?? null,
    output: output.subject.output,
    context: subject?.context ?? null,
    unverified: subject?.unverified ?? [],
    assessments,
    labels: given.map(({ outputId: _id, ...label }) => label),
    standing: new StandingLabels(given).verdicts(original.id),
    caseSets: blind ? [] : (await caseSets.list(original.id)).map(({ name }) => name),
  };
}

type Calls = JudgedOutput['assessments'][number]['earlierCalls'];

/** The replies that gave the verdicts, the latest first. */
async function callsOf(store: Store, { scores, callKey: latest, callKeys }: TracedAssessment): Promise<Calls> {
  const calls: Calls = [];
  for (const key of new Set([latest, ...callKeys.values()])) {
    const criteria = scores.map(({ criterion }) => criterion).filter((criterion) => callKeys.get(criterion) === key);
    if (key === null || criteria.length === 0) continue;
    const call = (await evaluationOf(store).paidCalls.find<Judgement>(key))?.call;
    if (call) calls.push({ criteria, system: call.system, user: call.user, reply: call.reply });
  }
  return calls;
}

/** Gives the memo and the time of the first attempt. */
async function claim<Memo>(store: Store, write: Write<Memo>): Promise<{ memo: Memo; at: string }> {
  const claimed = await store.writes.claim(write);
  if (claimed) return claimed;
  throw new Refusal('conflict', `The id "${write.id}" was already used for something else. Choose another.`);
}

/**
 * A label stands beside the judge's verdict and any earlier label, and erases neither. It is blind only if the request
 * says so and the verdicts were hidden when this person was last given the output.
 */
export async function labelOutput(
  store: Store,
  outputId: string,
  request: LabelRequest,
  by: string,
  ownCriteria: string[],
): Promise<void> {
  const { scores, labels, sightings } = evaluationOf(store);
  const output = await requireOutput(store, outputId);
  const assessments = await scores.ofOutput(outputId);
  const ofPolicies = await Promise.all(assessments.map(({ policy }) => scores.criteria(policy)));
  const answered = checkCriteria(request, [
    ...ownCriteria,
    ...ofPolicies.flatMap((all) => all ?? []).map(({ id }) => id),
  ]);

  const { id, reason } = request;
  const { inSight, asked } = await sightings.last(outputId, by);
  const { memo: kind, at } = await claim<Label['kind']>(store, {
    kind: 'label',
    id,
    // With the name in the body, one evaluator's label is never taken for a repeat of another's.
    body: { outputId, request, by },
    by,
    memo: request.blind && !inSight ? 'blind' : 'review',
  });
  const original = await originalOf(store, output);
  await labels.add(
    Object.entries(request.labels).map(
      ([criterion, verdict]): Label => ({ outputId: original.id, criterion, id, verdict, kind, reason, by, at }),
    ),
    setOfSource(output.source),
  );
  if (kind !== 'blind') return;
  const scored = assessments.flatMap((assessment) => assessment.scores.map(({ criterion }) => criterion));
  await sightings.noteAnswered({ outputId, criteria: [...answered, ...(asked ?? scored)] }, by);
}

/** Gives the criteria that the request names. */
function checkCriteria({ labels, unsure }: LabelRequest, known: string[]): string[] {
  const named = [...Object.keys(labels), ...unsure];
  if (named.length === 0 || named.some((criterion) => !known.includes(criterion))) {
    throw new Refusal('invalid', `labels: give pass or fail for one or more of ${[...new Set(known)].join(', ')}.`);
  }
  const both = unsure.find((criterion) => Object.hasOwn(labels, criterion));
  if (both !== undefined) throw new Refusal('invalid', `unsure: "${both}" also has a label. Remove one.`);
  return named;
}

export async function addToCaseSet(
  sources: ScorerSources,
  set: string,
  { id, outputId }: CaseRequest,
  by: string,
): Promise<void> {
  const { store } = sources;
  const shown = await requireOutput(store, outputId);
  const output = await originalOf(store, shown);
  if ((await evaluationOf(store).labels.ofOutput(output.id)).length === 0) {
    throw new Refusal('invalid', 'This output has no label. Label it first, so that the case has a right answer.');
  }
  const subject = await readableSubject(sources, shown);
  if (!subject) throw new Refusal('conflict', "This version of the simulator cannot rebuild the agent's view.");
  await claim(store, { kind: 'case', id, body: { set, outputId }, by, memo: null });
  // Pruning spares the spans and transcripts of a round that is held.
  if (output.turn) await store.spans.hold(holderOf(set, output.id), output.turn.incidentId, output.turn.round);
  const name = output.source === INCIDENTS ? output.name : `${output.name}@${output.id.slice(0, 6)}`;
  await evaluationOf(store).caseSets.add(set, output.id, { ...subject, id: name }, by);
}

export async function removeFromCaseSet(store: Store, set: string, outputId: string): Promise<void> {
  const [incidentId] = (await evaluationOf(store).caseSets.remove(set, outputId))?.split('/') ?? [];
  // If its incident has been erased, what the set's runs kept of it can now go too.
  if (incidentId) await store.erasures.sweepAgain(incidentId);
  await store.spans.release(holderOf(set, outputId));
}

function holderOf(set: string, outputId: string): string {
  return `case:${set}/${outputId}`;
}
