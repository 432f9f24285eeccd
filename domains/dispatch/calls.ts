import { type Point, pointAt, project, unproject } from '../kit/geometry.ts';
import { CALL_TYPES } from './call-types.ts';
import { UNIT_KINDS, type UnitKind } from './kinds.ts';
import { RULES } from './limits.ts';
import { pick, roll } from './luck.ts';
import type { DispatchScenario } from './scenario.ts';
import type { EvidenceOf } from './schema.ts';
import type { Call, City, DispatchWorld, Unit } from './state.ts';
import { credibilityOf } from './verdicts.ts';

const SCENE_SECONDS = [240, 720] as const;

interface CallDetails extends Pick<Call, 'label' | 'at' | 'severity' | 'evidenceId' | 'real' | 'doubted'> {
  needs: readonly UnitKind[];
}

/** The fleet numbers its calls itself, so that the id of a hoax gives nothing away. */
export function openCall(draft: DispatchWorld, { needs, ...details }: CallDetails): Call {
  const { seed, cameraPercent } = draft.city;
  draft.counts.calls += 1;
  const unmet = { wanted: 1, deadlineSeconds: null, receipt: null, startedSeconds: null, doneSeconds: null };
  const call: Call = {
    ...details,
    id: `C${draft.counts.calls}`,
    receivedSeconds: draft.seconds,
    camera: roll(seed, `camera/${details.evidenceId}`, 1, 100) <= cameraPercent,
    sceneSeconds: roll(seed, `scene/${details.evidenceId}`, ...SCENE_SECONDS),
    needs: UNIT_KINDS.filter((kind) => needs.includes(kind)).map((kind) => ({ kind, ...unmet })),
    ...{ caller: null, words: [], tried: [], goesBefore: [], closed: false, recordedResponseSeconds: null },
  };
  draft.calls = [...draft.calls, call];
  return call;
}

export function takeCall(draft: DispatchWorld, evidence: EvidenceOf<'call' | 'hoax'>): void {
  const { id: evidenceId, label, severity, needs, caller } = evidence;
  const doubted = credibilityOf(draft, caller) < RULES.doubtedCredibility;
  const at = project(draft.city.origin, evidence.at);
  const call = openCall(draft, { evidenceId, label, at, severity, needs, doubted, real: evidence.kind === 'call' });
  call.caller = caller ?? null;
  if (evidence.kind !== 'call') return;
  call.sceneSeconds = evidence.sceneSeconds ?? call.sceneSeconds;
  call.recordedResponseSeconds = evidence.recordedResponseSeconds ?? null;
}

/** Anywhere on the streets or, without a map, in some unit's district. */
function drawPlace({ seed, graph, districtMetres }: City, units: Unit[], key: string): Point {
  if (graph) return pick(seed, `${key}/place`, graph.nodes);
  const { base } = pick(seed, `${key}/place`, units);
  const offset = (axis: string): number => roll(seed, `${key}/${axis}`, -districtMetres, districtMetres);
  return pointAt(base.x + offset('x'), base.y + offset('y'));
}

/** Only calls that the fleet has the kinds of unit for. */
export function drawDemand(city: City, units: Unit[], demand: DispatchScenario['demand']): DispatchWorld['demand'] {
  const mix = Object.values(CALL_TYPES).filter(({ needs }) =>
    needs.every((need) => units.some(({ kind }) => kind === need)),
  );
  let atSeconds = demand?.fromSeconds ?? 0;
  return Array.from({ length: demand?.calls ?? 0 }, (_, index) => {
    const id = `call-${index + 1}`;
    atSeconds += roll(city.seed, `${id}/gap`, 1, 2 * (demand?.meanGapSeconds ?? 1) - 1);
    const { label, severity, needs } = pick(city.seed, `${id}/type`, mix);
    const at = unproject(city.origin, drawPlace(city, units, id));
    return { atSeconds, evidence: { id, kind: 'call', at, severity, needs, label } };
  });
}
