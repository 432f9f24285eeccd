import { sameJson } from '../../protocol/canonical.ts';
import type { EvidenceResult, Observation } from '../../protocol/domain.ts';

interface Knowledge<Fact> {
  observations: Observation<Fact>[];
  /** Of those that have lapsed too, since an id names one fact for good. */
  observationIds: string[];
}

/** Gives one agent a new private observation, in a world that holds `limit` at most. */
export function learn<Fact, World extends Knowledge<Fact>>(
  world: World,
  observation: Observation<Fact>,
  limit: number,
): EvidenceResult<World> {
  const { observations, observationIds } = world;
  if (observationIds.includes(observation.id)) {
    return { result: 'rejected', reason: `An observation already has the id "${observation.id}". Use another.` };
  }
  if (observations.some(({ owner, fact }) => owner === observation.owner && sameJson(fact, observation.fact))) {
    return { result: 'noted', reason: 'The agent already knows that.' };
  }
  if (observations.length >= limit) {
    return { result: 'rejected', reason: `An incident holds ${limit} observations at most.` };
  }
  const learned = { observations: [...observations, observation], observationIds: [...observationIds, observation.id] };
  return { result: 'bumped', world: { ...world, ...learned } };
}
