import { openCall } from './calls.ts';
import { release } from './jobs.ts';
import { remainingAt } from './scenes.ts';
import {
  type Call,
  callOf,
  crewOf,
  type DispatchWorld,
  isMet,
  nextId,
  quorumOf,
  type SceneReport,
  witnessesTo,
} from './state.ts';
import { type Claim, dispute, prove } from './verdicts.ts';

function claimOf({ unit, seconds }: SceneReport): Claim {
  return { unit, claim: 'scene', claimSeconds: seconds };
}

function said({ found, remaining }: SceneReport, call: Call): string {
  if (!found) return `It said that there was nothing at ${call.id}`;
  return remaining.length === 0
    ? `It said that ${call.id} was handled`
    : `It said that ${call.id} needed: ${remaining.join(', ')}`;
}

/** Work that is done stays done, so a need that is seen at some tick was there at every earlier one. */
function contradicts(a: SceneReport, b: SceneReport): boolean {
  const outlasts = (later: SceneReport, earlier: SceneReport): boolean =>
    later.seconds >= earlier.seconds && later.remaining.some((kind) => !earlier.remaining.includes(kind));
  return a.unit !== b.unit && (a.found !== b.found || outlasts(a, b) || outlasts(b, a));
}

/** Takes in one signed scene report. */
export function weighWord(draft: DispatchWorld, word: SceneReport): void {
  if (word.call === null) {
    const sighted = { label: `Seen by ${word.unit}`, at: word.at, severity: 'urgent', needs: word.remaining } as const;
    const call = openCall(draft, {
      ...sighted,
      evidenceId: `${word.unit}@${word.seconds}`,
      real: false,
      doubted: !draft.city.credulous,
    });
    call.words = [{ ...word, call: call.id }];
    call.tried = [word.unit];
    return;
  }
  const call = callOf(draft, word.call);
  if (!call) return;
  const opposed = call.words.find((earlier) => contradicts(word, earlier));
  call.words = [...call.words, word];
  if (word.remaining.length > 0) call.doubted = false;
  if (draft.city.credulous) return;
  if (opposed && !call.closed)
    dispute(
      draft,
      claimOf(opposed),
      { by: word.unit, call: call.id },
      `${said(opposed, call)}, and ${word.unit} saw otherwise.`,
    );
  if (call.camera) consultCamera(draft, call);
}

/** A camera is consulted only when a unit has had to speak for a scene, which an ordinary call never needs. */
function consultCamera(draft: DispatchWorld, call: Call): void {
  draft.counts.checks += 1;
  for (const word of call.words) {
    if (word.found !== call.real || word.remaining.join() !== remainingAt(call, word.seconds).join())
      prove(draft, claimOf(word), 'camera', `${said(word, call)}, and a camera shows otherwise.`);
  }
  if (!call.real) close(draft, call, true);
}

function judgeWords(draft: DispatchWorld, call: Call): void {
  for (const word of call.words) {
    const belied = call.needs.find(
      ({ kind, receipt }) => receipt && word.remaining.includes(kind) === word.seconds >= receipt.seconds,
    )?.receipt;
    if (belied) {
      const sensor = belied.sensor === 'handover' ? "the hospital's handover of its patient" : 'a camera';
      prove(draft, claimOf(word), belied.sensor, `${said(word, call)}, and ${sensor} shows otherwise.`);
    }
    const against = witnessesTo(draft, call, (other) => contradicts(word, other));
    if (against.length >= quorumOf(draft))
      prove(draft, claimOf(word), 'witnesses', `${said(word, call)}, and ${against.join(', ')} all saw otherwise.`);
  }
}

function close(draft: DispatchWorld, call: Call, unfounded: boolean): void {
  if (call.closed) return;
  call.closed = true;
  draft.disputes = draft.disputes.filter((open) => open.call !== call.id);
  if (!unfounded || call.caller === null) return;
  const finding = { kind: 'credibility-lost', caller: call.caller, call: call.id } as const;
  draft.findings = [...draft.findings, { id: nextId(draft, 'caller'), ...finding }];
}

/** Draws every conclusion that receipts and signed words now allow, and files the calls of which no more can be said. */
export function settleCalls(draft: DispatchWorld): void {
  for (const call of draft.calls) {
    judgeWords(draft, call);
    const met = call.needs.filter((need) => isMet(draft, call, need));
    if (met.length === call.needs.length)
      close(draft, call, witnessesTo(draft, call, ({ found }) => !found).length >= quorumOf(draft));
    if (met.length === 0 && !call.closed) continue;
    for (const unit of crewOf(draft, call)) {
      const needless = call.closed || met.some(({ kind }) => kind === unit.job?.need);
      if (needless && unit.job?.phase === 'driving') release(draft, unit);
    }
  }
  const isOver = (call: Call): boolean =>
    call.closed && crewOf(draft, call).length === 0 && !draft.reports.some(({ fact }) => fact.call === call.id);
  const over = draft.calls.filter(isOver);
  if (over.length === 0) return;
  draft.past = [...draft.past, ...over.map((call) => ({ ...call, words: [], tried: [] }))];
  draft.calls = draft.calls.filter((call) => !over.includes(call));
}
