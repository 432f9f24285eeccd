import { hashOf } from '../../protocol/canonical.ts';
import type { DataOf } from '../../protocol/record/entry.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import type { Follower } from '../../store/followers.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** What decides who may recall an incident. */
    memory_traits: { trait: string; incident_id: string };
  }
}

type Opening = DataOf<'incident.opened'>;

/** Every incident has this, so that one whose traits are not stored yet can be left out. */
export const KNOWN = 'known';

/** Two runs are of the same scenario if they share its name, or its world and script. Seeds, agents and limits do not count. */
export function scenarioTraits({ scenario }: Opening): string[] {
  const { name, description, seed, agents, limits, unanswered, ...story } = scenario as Scenario;
  return [`name:${hashOf(name)}`, `story:${hashOf(story)}`];
}

/** By its key, since an admin can give the same name to another agent. */
export function seatTrait({ publicKey }: { publicKey: string }): string {
  return `seat:${publicKey}`;
}

export const traitsFollower: Follower<void> = {
  name: 'memory-traits',
  types: ['incident.opened'],
  async follow(tx, { incident, entries: [entry] }) {
    if (entry?.type !== 'incident.opened') return;
    const seats = entry.data.agents.filter(({ remote }) => remote).map(seatTrait);
    const traits = [...new Set([KNOWN, ...scenarioTraits(entry.data), ...seats])];
    await tx
      .insertInto('memory_traits')
      .values(traits.map((trait) => ({ trait, incident_id: incident.id })))
      .execute();
  },
  forget: (tx) => tx.deleteFrom('memory_traits').execute(),
};
