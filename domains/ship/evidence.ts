import { sameJson } from '../../protocol/canonical.ts';
import type { EvidenceResult, Observation } from '../../protocol/domain.ts';
import { alertsAfter, reachAt } from '../kit/alerts.ts';
import { learn } from '../kit/observations.ts';
import { applyTaskUpdate } from './board.ts';
import { referencesOf } from './references.ts';
import { applyCheck, applyReport, applySensor, strike } from './reports.ts';
import { type EvidenceOf, type Hazard, SHIP_LIMITS, type ShipEvidence, type StatedFact } from './schema.ts';
import { type ShipWorld, TONNE, workOf } from './state.ts';
import { describeFact } from './wording.ts';

type Result = EvidenceResult<ShipWorld>;

const FLARE_UP = 400;

export function observe({ id, agent, fact }: { id: string; agent: string; fact: StatedFact }): Observation<StatedFact> {
  return { id, owner: agent, text: describeFact(fact), fact };
}

export function applyEvidence(before: ShipWorld, evidence: ShipEvidence): Result {
  const stray = referencesOf(before.site, evidence).find(({ name, known }) => !known.includes(name));
  if (stray) {
    return {
      result: 'rejected',
      reason: `The ship has no ${stray.path.at(-1)} "${stray.name}". It has: ${stray.known.join(', ')}.`,
    };
  }
  const isNews = evidence.id.startsWith('system:');
  if (evidence.kind === 'check' && !isNews)
    return { result: 'rejected', reason: 'Only the simulator makes a check. Send a report.' };
  if (before.aboard.minute >= before.site.minutes) return { result: 'noted', reason: 'The simulated time is over.' };

  const world = isNews ? { ...before, newsCount: before.newsCount + 1 } : before;
  switch (evidence.kind) {
    case 'report':
      return applyReport(world, evidence);
    case 'sensor':
      return applySensor(world, evidence);
    case 'check':
      return applyCheck(world, evidence);
    case 'task-status':
      return applyTaskUpdate(world, evidence);
    case 'breach': {
      const isOverruled = ({ fact }: Observation<StatedFact>): boolean =>
        fact.kind === 'leak-rate' && fact.compartment === evidence.compartment;
      const observations = world.observations.filter((observation) => !isOverruled(observation));
      return damage(
        { ...world, observations },
        world,
        'flooding',
        evidence.compartment,
        evidence.tonnesPerMinute * TONNE,
      );
    }
    case 'flare-up':
      return damage(world, world, 'fire', evidence.compartment, FLARE_UP);
    case 'out-of-service':
    case 'back-in-service':
      return changeService(world, evidence.unit, evidence.kind === 'out-of-service');
    case 'official-alert': {
      const change = alertsAfter(world.alerts, evidence, {
        minute: world.aboard.minute,
        reach: reachAt(world.position, evidence),
      });
      return 'reason' in change ? { result: 'noted', ...change } : { result: 'bumped', world: { ...world, ...change } };
    }
    case 'observation':
      return find(world, evidence);
  }
}

/** Damage that is certain, unlike a report of it. */
function damage(world: ShipWorld, before: ShipWorld, hazard: Hazard, compartment: string, size: number): Result {
  const doubts = world.doubts.filter((doubt) => doubt.hazard !== hazard || doubt.compartment !== compartment);
  const next = strike({ ...world, doubts }, hazard, compartment, size);
  return sameJson(next, before)
    ? { result: 'noted', reason: 'That was already so.' }
    : { result: 'bumped', world: next };
}

function changeService(world: ShipWorld, unit: string, out: boolean): Result {
  if (world.outOfService.includes(unit) === out) return { result: 'noted', reason: 'That was already so.' };
  const outOfService = out ? [...world.outOfService, unit] : world.outOfService.filter((other) => other !== unit);
  return { result: 'bumped', world: { ...world, outOfService } };
}

/** People found in a compartment that has been cleared make its muster due again, and replace those who have left. */
function find(world: ShipWorld, evidence: EvidenceOf<'observation'>): Result {
  const { fact } = evidence;
  const work = fact.kind === 'people' ? workOf('muster', fact.compartment) : '';
  const { finished } = world.aboard;
  if (!finished.includes(work)) return learn(world, observe(evidence), SHIP_LIMITS.observations);
  const observations = world.observations.filter(
    (old) => old.fact.kind !== 'people' || workOf('muster', old.fact.compartment) !== work,
  );
  const aboard = { ...world.aboard, finished: finished.filter((done) => done !== work) };
  return learn({ ...world, observations, aboard }, observe(evidence), SHIP_LIMITS.observations);
}
