import { checked } from '../checked-domain.ts';
import type { Domain, Observation } from '../domain.ts';
import type { Happening } from '../fork/shape.ts';
import type { Evidence, Scenario } from '../scenario.ts';
import { type DataOf, isSimulatorChange, type Statement } from './entry.ts';
import { domainVersionOf, type Ledger, ledgerAfter, openLedger } from './ledger.ts';

/** What never changes in an incident. */
export interface Setting {
  domain: Domain;
  opening: DataOf<'incident.opened'>;
  scenario: Scenario;
}

/** The part of a situation that moves. Plain JSON, so that a store can keep it as a snapshot. */
export interface Snapshot extends Ledger {
  /** The world that agents and the gate work on. */
  world: unknown;
  /** That world with the evidence noted since, if any was. Keeping it apart holds a round's forecasts still. */
  noted: { world: unknown } | null;
}

/** An incident as its record has it at some entry. Every check starts from one. */
export interface Situation extends Snapshot {
  setting: Setting;
}

export function settingOf(given: Domain, opening: DataOf<'incident.opened'>): Setting {
  const domain = checked(given);
  return { domain, opening, scenario: domain.scenarioSchema.parse(opening.scenario) };
}

export function openSituation(given: Domain, opening: DataOf<'incident.opened'>): Situation {
  const setting = settingOf(given, opening);
  const { domain, scenario } = setting;
  const world = worldAfter(domain, domain.open(scenario, opening.seed), opening.fork?.start.past ?? []);
  return { ...firstSnapshot(opening, world), setting };
}

export function firstSnapshot(opening: DataOf<'incident.opened'>, world: unknown): Snapshot {
  return { ...openLedger(opening), world, noted: null };
}

function worldAfter(domain: Domain, first: unknown, past: Happening[]): unknown {
  const disclosed = new Set<string>();
  return past.reduce((world, happening) => {
    if ('evidence' in happening) return worldAfterOlderEvidence(domain, world, happening.evidence);
    if ('plan' in happening) return domain.commit(world, happening.plan);
    if ('toSeconds' in happening)
      return domain.advance(
        world,
        happening.toSeconds,
        domain.observations(world).filter(({ id }) => disclosed.has(id)),
      );
    for (const id of happening.disclosed) disclosed.add(id);
    return world;
  }, first);
}

export function latestWorld(situation: Situation): unknown {
  return situation.noted ? situation.noted.world : situation.world;
}

/** A round that replaces an interrupted one sees what that one saw, and not the evidence noted meanwhile. */
export function worldOfNextRound(situation: Situation): unknown {
  return situation.replacing ? situation.world : latestWorld(situation);
}

export function disclosedIn(situation: Situation, world: unknown): Observation[] {
  const disclosed = new Set(situation.disclosed);
  return situation.setting.domain.observations(world).filter(({ id }) => disclosed.has(id));
}

/** Throws if the simulator that wrote the entry does not give its evidence the same result again. */
export function situationAfter(situation: Situation, entry: Statement): Situation {
  const next = ledgerAfter(situation, entry);
  const { domain } = situation.setting;
  const latest = latestWorld(situation);
  switch (entry.type) {
    case 'state.bumped':
      return { ...next, world: worldAfterEvidence(situation, entry, 'bumped'), noted: null };
    case 'evidence.noted':
      return { ...next, noted: { world: worldAfterEvidence(situation, entry, 'noted') } };
    case 'plan.committed':
      return { ...next, world: domain.commit(latest, entry.data.plan), noted: null };
    case 'time.advanced': {
      const world = domain.advance(latest, entry.data.toSeconds, disclosedIn(situation, latest));
      return { ...next, world, noted: null };
    }
    case 'round.started':
      if (situation.replacing) return next;
      // Forgetting the disclosures that have lapsed keeps a long incident's snapshot small.
      return { ...next, world: latest, noted: null, disclosed: disclosedIn(situation, latest).map(({ id }) => id) };
    default:
      return next;
  }
}

function worldAfterEvidence(
  situation: Situation,
  entry: Statement<'state.bumped' | 'evidence.noted'>,
  expected: 'bumped' | 'noted',
): unknown {
  const world = latestWorld(situation);
  const { domain, opening } = situation.setting;
  const { evidence } = entry.data;
  if (isSimulatorChange(entry)) return world;
  if (domainVersionOf(situation, opening) !== domain.version) return worldAfterOlderEvidence(domain, world, evidence);
  const applied = domain.applyEvidence(world, evidence);
  if (applied.result !== expected) {
    throw new Error(`the simulator answers "${applied.result}" to this evidence, not "${expected}"`);
  }
  return applied.world ?? world;
}

/** Another version of the simulator may have taken this evidence. The one at hand makes of it what it can. */
function worldAfterOlderEvidence(domain: Domain, world: unknown, evidence: Evidence): unknown {
  const parsed = domain.evidenceSchema.safeParse({ ...evidence, id: 'id' }).data;
  const applied = parsed && domain.applyEvidence(world, { ...parsed, id: evidence.id });
  return (applied?.result !== 'rejected' && applied?.world) || world;
}
