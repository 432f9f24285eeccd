import type { Domain } from '../../protocol/domain.ts';

export function withOneVoter(domain: Domain, agent: string): Domain {
  return {
    ...domain,
    agenda(view) {
      const agenda = domain.agenda(view);
      return agenda && { voters: [{ id: agent, weight: 1 }], rule: 'unanimous', maxExchanges: agenda.maxExchanges };
    },
  };
}

/** The same world, with every observation part of the public view from the moment that it is made. */
export function withoutSecrets(domain: Domain): Domain {
  return {
    ...domain,
    publicView: (world) => domain.withObservations(domain.publicView(world), domain.observations(world)),
    observations: () => [],
    withObservations: (view) => view,
    advance: (world, toSeconds) => domain.advance(world, toSeconds, domain.observations(world)),
    news: (world) => domain.news?.(world, domain.observations(world)) ?? [],
  };
}
