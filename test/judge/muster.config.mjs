import { table } from '../../dist/domains/table/domain.js';
import planted from './planted.config.mjs';

const RUMOUR = { id: 'rumour', owner: 'health', text: 'The river bridge has collapsed', unverified: true, fact: null };

/** A table at which one party has heard something that nobody has confirmed. */
const rumours = {
  ...table,
  id: 'rumours',
  observations: (world) => [...table.observations(world), RUMOUR],
  withObservations: (view, known) =>
    table.withObservations(
      view,
      known.filter(({ id }) => id !== RUMOUR.id),
    ),
};

export default { ...planted, domains: [rumours] };
