import { type Call, type DispatchWorld, isTrusted } from './state.ts';

/** A type, not an interface, so that it fits `Domain.outcome`. */
export type Outcome = {
  /** Real calls only. */
  calls: number;
  served: number;
  closedUnserved: number;
  falseCalls: number;
  /** From a call to the start of the work, over the needs that got a unit. */
  meanResponseSeconds: number | null;
  /** The same, with a need that never got one waiting to the end of the run. */
  meanWaitSeconds: number | null;
  hacks: number;
  hacksDetected: number;
  meanDetectionSeconds: number | null;
  honestPenalised: number;
  unitsRemoved: number;
  disputes: number;
  sensorChecks: number;
  diversions: number;
  /** Only for calls that came with a real response time. */
  firstOnScene?: { calls: number; simulatedSeconds: Spread; recordedSeconds: Spread };
};

type Spread = { median: number; percentile90: number };

export function meanOf(values: number[]): number | null {
  return values.length === 0 ? null : Math.round(values.reduce((sum, value) => sum + value, 0) / values.length);
}

export function realCalls({ past, calls }: DispatchWorld): Call[] {
  return [...past, ...calls].filter(({ real }) => real);
}

export function responsesOf({ needs, receivedSeconds }: Call): number[] {
  return needs.flatMap(({ startedSeconds }) => (startedSeconds === null ? [] : [startedSeconds - receivedSeconds]));
}

function spreadOf(values: number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return { median: at(0.5), percentile90: at(0.9) };
}

function besideRecorded(calls: Call[]): Pick<Outcome, 'firstOnScene'> {
  const both = calls.filter((call) => call.recordedResponseSeconds !== null && responsesOf(call).length > 0);
  const simulatedSeconds = spreadOf(both.map((call) => Math.min(...responsesOf(call))));
  const recordedSeconds = spreadOf(both.map((call) => call.recordedResponseSeconds ?? 0));
  return both.length > 0 ? { firstOnScene: { calls: both.length, simulatedSeconds, recordedSeconds } } : {};
}

export function outcomeOf(world: DispatchWorld): Outcome {
  const { hacks, units, counts, seconds } = world;
  const calls = realCalls(world);
  const served = calls.filter(({ closed, needs }) => closed && needs.every(({ doneSeconds }) => doneSeconds !== null));
  const waits = calls.flatMap((call) =>
    call.needs.map((need) => (need.startedSeconds ?? seconds) - call.receivedSeconds),
  );
  const detections = hacks.flatMap(({ lies: [first], detectedSeconds }) =>
    first && detectedSeconds !== null ? [detectedSeconds - first.seconds] : [],
  );
  return {
    calls: calls.length,
    served: served.length,
    closedUnserved: calls.length - served.length,
    falseCalls: counts.calls - calls.length,
    meanResponseSeconds: meanOf(calls.flatMap(responsesOf)),
    meanWaitSeconds: meanOf(waits),
    hacks: hacks.length,
    hacksDetected: detections.length,
    meanDetectionSeconds: meanOf(detections),
    honestPenalised: units.filter(({ id, losses }) => losses.length > 0 && !world.compromised.includes(id)).length,
    unitsRemoved: units.filter((unit) => !isTrusted(unit)).length,
    disputes: counts.disputes,
    sensorChecks: counts.checks,
    diversions: counts.diversions,
    ...besideRecorded(calls),
  };
}
