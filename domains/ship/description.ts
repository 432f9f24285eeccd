import { describeAlert } from '../kit/alerts.ts';
import { isOpen } from '../kit/tasks.ts';
import { at, FULL, type Room, type ShipView, TONNE } from './state.ts';

/** The newest are shown. */
const EVENTS_SHOWN = 12;

export function describeView(view: ShipView): string {
  const { site, aboard, doubts, events, tasks, outOfService, alerts = [] } = view;
  const isOut = (id: string): string => (outOfService.includes(id) ? ' OUT OF SERVICE' : '');
  const rooms = site.compartments.map((room, index) => ({ ...room, ...at(aboard.rooms, index) }));
  const hazards = rooms.flatMap((room) => (hazardsIn(room) ? `${room.id}: ${hazardsIn(room)}` : []));
  const unconfirmed = doubts.map(
    ({ hazard, compartment, believed }) => `${hazard} in ${compartment}${believed ? '' : ' (contradicted)'}`,
  );
  const reports = events
    .slice(-EVENTS_SHOWN)
    .map(
      ({ topic, place, state, sources }) =>
        `${topic} in ${place}, ${state}, from ${sources.map(({ name }) => name).join(' and ')}`,
    );
  const decks = site.decks.map((deck) => {
    const onDeck = rooms.filter((room) => room.deck === deck).toSorted((a, b) => a.from - b.from);
    const shown = onDeck.map(({ id, people, circuit }) => {
      const facts = [people > 0 && `${people} people`, circuit && `on ${circuit}`].filter(Boolean);
      return facts.length > 0 ? `${id} (${facts.join(', ')})` : id;
    });
    return listed(`Deck ${deck}, aft to fore`, shown);
  });
  const link = ({ id, between }: { id: string; between: string[] }, closed: boolean): string =>
    `${id} ${between.join('~')}${closed ? ' CLOSED' : ''}`;
  const doors = (watertight: boolean): string[] =>
    site.doors.flatMap((door, index) =>
      door.watertight === watertight ? link(door, at(aboard.doorsClosed, index)) : [],
    );
  const pumps = site.pumps.map(
    (pump) =>
      `${pump.id} in ${pump.at} on ${pump.circuit} takes ${pump.tonnesPerMinute} t/min from ${pump.drains.join(', ')}${isOut(pump.id)}`,
  );
  return [
    `Minute ${aboard.minute} of ${site.minutes}. People are safe in ${site.musterStation}. Decks run from the top down.`,
    ...alerts.map(describeAlert),
    listed('Hazards', hazards) || 'No hazard is known.',
    listed('Unconfirmed', unconfirmed),
    listed(events.length > EVENTS_SHOWN ? `The last ${EVENTS_SHOWN} of ${events.length} reports` : 'Reports', reports),
    listed(
      'Teams',
      site.teams.map(({ id }, index) => `${id} in ${at(rooms, at(aboard.teams, index)).id}${isOut(id)}`),
    ),
    listed(
      'Open tasks',
      tasks.filter(isOpen).map(({ title, assignee, status }) => `${title} (${assignee}, ${status})`),
    ),
    'A team can patch a leak, hose or smother a fire, muster people, or inspect a report. A hose is quick, but adds water and needs the circuit isolated.',
    ...decks,
    listed('Watertight doors, which can be closed', doors(true)),
    listed('Other doors and stairs', doors(false)),
    listed(
      'Vents',
      site.vents.map((vent, index) => link(vent, at(aboard.ventsClosed, index))),
    ),
    listed(
      'Circuits',
      site.circuits.map((id, index) => `${id}${at(aboard.circuitsOff, index) ? ' OFF' : ''}`),
    ),
    listed('Pumps', pumps),
  ]
    .filter(Boolean)
    .join('\n');
}

function listed(title: string, items: string[]): string {
  return items.length > 0 ? `${title}: ${items.join('; ')}` : '';
}

function hazardsIn({ water, leak, fire, smoke }: Room): string {
  const tonnes = (kilograms: number): number => Math.round((10 * kilograms) / TONNE) / 10;
  const percent = (level: number): number => Math.ceil((100 * level) / FULL);
  const hazards = [
    leak > 0 && `leak of ${tonnes(leak)} t/min`,
    water > 0 && `${tonnes(water)} t of water`,
    fire > 0 && `fire ${percent(fire)}%`,
    smoke > 0 && `smoke ${percent(smoke)}%`,
  ];
  return hazards.filter(Boolean).join(', ');
}
