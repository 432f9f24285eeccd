import type { EvidenceResult, Observation } from '../../protocol/domain.ts';
import { compromise } from './attacks.ts';
import { hearCaller } from './callers.ts';
import { takeCall } from './calls.ts';
import { hearClaims, repeatPhantoms } from './hearing.ts';
import { nextAudit } from './position-checks.ts';
import { isOutsideRegion, REGION_METRES, unitsNamedBy } from './scenario.ts';
import { settleCalls } from './scene-checks.ts';
import { hallucinate } from './scenes.ts';
import { type Attack, type DispatchEvidence, type EvidenceOf, NEWS_KINDS, type WireAttack } from './schema.ts';
import { sense } from './sensors.ts';
import { callOf, type DispatchWorld, draftOf, type Fact, nextId, unitOf } from './state.ts';
import { loseCredibility, loseTrust } from './verdicts.ts';

type Result = EvidenceResult<DispatchWorld>;

/** What the incident puts before the id of news. No person's id can have a colon. */
const SYSTEM = 'system:';

export function newsOf(world: DispatchWorld, disclosed: Observation<Fact>[]): DispatchEvidence[] {
  const { hearing, findings, wake, counts, demand, seconds } = world;
  if (hearing) {
    const audit = nextAudit(
      world,
      disclosed.flatMap(({ fact }) => (fact.kind === 'bid' ? [fact.unit] : [])),
    );
    return [{ id: `claims-${counts.ids}`, kind: 'claims-heard', claims: disclosed.map(({ id }) => id), audit }];
  }
  const calls = demand.filter(({ atSeconds }) => atSeconds <= seconds).map(({ evidence }) => evidence);
  const due = [...findings, ...calls];
  return due.length > 0 || wake === null ? due : [{ id: `update-${counts.ids}`, kind: 'update', reason: wake }];
}

function faultIn(world: DispatchWorld, evidence: DispatchEvidence): string | null {
  if (NEWS_KINDS.includes(evidence.kind) && !evidence.id.startsWith(SYSTEM))
    return `Only the simulator raises "${evidence.kind}".`;
  if ('at' in evidence && isOutsideRegion(world.city.origin, evidence.at))
    return `The place is over ${REGION_METRES / 1000} km from the fleet. Check the order of lat and lon.`;
  const stranger = unitsNamedBy(evidence).find(([, unit]) => !world.units.some(({ id }) => id === unit));
  if (stranger) return `There is no unit "${stranger[1]}".`;
  if (evidence.kind === 'false-testimony' && [evidence.unit, evidence.backs].includes(evidence.against))
    return 'A unit cannot testify against itself, or against the unit that it backs.';
  return null;
}

export function applyEvidence(world: DispatchWorld, evidence: DispatchEvidence): Result {
  const fault = faultIn(world, evidence);
  if (fault) return { result: 'rejected', reason: fault };
  const draft = draftOf(world);
  const isThis = ({ id }: { id: string }): boolean => `${SYSTEM}${id}` === evidence.id;
  draft.findings = draft.findings.filter((finding) => !isThis(finding));
  switch (evidence.kind) {
    case 'call':
    case 'hoax':
      draft.demand = draft.demand.filter((drawn) => !isThis(drawn.evidence));
      takeCall(draft, evidence);
      repeatPhantoms(draft);
      return bumped(draft);
    case 'caller-report': {
      const reason = hearCaller(draft, evidence);
      if (reason !== null) return { result: 'noted', reason, world: draft };
      repeatPhantoms(draft);
      return bumped(draft);
    }
    case 'who-waits':
      return decideWhoWaits(draft, evidence);
    case 'claims-heard':
      hearClaims(draft, evidence);
      return { result: 'noted', reason: 'What they show follows as evidence of its own.', world: draft };
    case 'trust-lost':
      loseTrust(draft, evidence);
      settleCalls(draft);
      return bumped(draft);
    case 'credibility-lost':
      loseCredibility(draft, evidence.caller);
      return { result: 'noted', reason: 'It matters from their next call.', world: draft };
    case 'claim-disputed':
    case 'update':
      return bumped(draft);
    default:
      arm(draft, evidence);
      return { result: 'noted', reason: 'No agent is told.', world: draft };
  }
}

function bumped(draft: DispatchWorld): Result {
  // Every bump uses up a number, so that the news that follows it has an id of its own.
  nextId(draft, 'bump');
  sense(draft);
  return { result: 'bumped', world: draft };
}

function arm(draft: DispatchWorld, attack: Attack | WireAttack): void {
  draft.attacks = [...draft.attacks, attack];
  if (!('persistent' in attack) || attack.unit === undefined) return;
  compromise(draft, attack.unit);
  if (attack.kind === 'phantom-call') hallucinate(draft, unitOf(draft, attack.unit), attack.id);
}

function decideWhoWaits(draft: DispatchWorld, evidence: EvidenceOf<'who-waits'>): Result {
  const [first, waits] = [callOf(draft, evidence.first), callOf(draft, evidence.waits)];
  if (!first || !waits || first === waits || first.closed || waits.closed)
    return { result: 'rejected', reason: `${evidence.first} and ${evidence.waits} are not two open calls.` };
  if (first.severity !== waits.severity)
    return { result: 'rejected', reason: `${first.id} and ${waits.id} differ in severity, which settles who waits.` };
  first.goesBefore = [...first.goesBefore, waits.id];
  waits.goesBefore = waits.goesBefore.filter((id) => id !== first.id);
  return bumped(draft);
}
