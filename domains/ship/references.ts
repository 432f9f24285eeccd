import type { z } from 'zod';
import { requireKnown, requireUnique } from '../../protocol/scenario.ts';
import { namedIn } from '../kit/reports/mentions.ts';
import { readReport } from '../kit/reports/reading.ts';
import { type ShipScenario, type Site, scenarioShape } from './scenario.ts';
import type { ShipEvidence, StatedFact } from './schema.ts';
import { vocabularyOf } from './vocabulary.ts';

type Path = (string | number)[];

interface Reference {
  path: Path;
  name: string;
  known: string[];
}

const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id);

/** The things of the ship that a piece of evidence or a fact names. */
export function referencesOf(site: Site, item: ShipEvidence | StatedFact): Reference[] {
  if (item.kind === 'observation') {
    return referencesOf(site, item.fact).map((inner) => ({ ...inner, path: ['fact', ...inner.path] }));
  }
  const kinds = {
    compartment: site.compartments,
    door: site.doors,
    pump: site.pumps,
    unit: [...site.teams, ...site.pumps],
  };
  return Object.entries(kinds).flatMap(([field, items]) => {
    const name: unknown = Reflect.get(item, field);
    return typeof name === 'string' ? [{ path: [field], name, known: idsOf(items) }] : [];
  });
}

function checkNames(scenario: ShipScenario, context: z.RefinementCtx): void {
  const { compartments, doors, vents, pumps, teams, circuits, decks, observations, script } = scenario;
  for (const [field, items] of Object.entries({ compartments, doors, vents, observations })) {
    requireUnique(context, idsOf(items), (index) => [field, index, 'id']);
  }
  for (const [field, names] of Object.entries({ decks, circuits }))
    requireUnique(context, names, (index) => [field, index]);
  requireUnique(context, idsOf([...teams, ...pumps]), (index) =>
    index < teams.length ? ['teams', index, 'id'] : ['pumps', index - teams.length, 'id'],
  );

  const place = (path: Path, name: string): void => requireKnown(context, path, name, idsOf(compartments));
  const within = (prefix: Path, item: ShipEvidence | StatedFact): void => {
    for (const { path, name, known } of referencesOf(scenario, item))
      requireKnown(context, [...prefix, ...path], name, known);
  };
  place(['musterStation'], scenario.musterStation);
  for (const [index, { deck, circuit }] of compartments.entries()) {
    requireKnown(context, ['compartments', index, 'deck'], deck, decks);
    if (circuit !== undefined) requireKnown(context, ['compartments', index, 'circuit'], circuit, circuits);
  }
  for (const [field, links] of Object.entries({ doors, vents })) {
    for (const [index, { between }] of links.entries()) {
      for (const [end, name] of between.entries()) place([field, index, 'between', end], name);
    }
  }
  for (const [index, { at, circuit, drains }] of pumps.entries()) {
    place(['pumps', index, 'at'], at);
    requireKnown(context, ['pumps', index, 'circuit'], circuit, circuits);
    for (const [number, name] of drains.entries()) place(['pumps', index, 'drains', number], name);
  }
  for (const [index, { at }] of teams.entries()) place(['teams', index, 'at'], at);
  for (const [index, { fact }] of observations.entries()) within(['observations', index, 'fact'], fact);
  for (const [index, { evidence }] of script.entries()) within(['script', index, 'evidence'], evidence);
}

function checkSense(scenario: ShipScenario, context: z.RefinementCtx): void {
  const { compartments, decks, doors, vents, script } = scenario;
  const complain = (path: Path, message: string): void => context.addIssue({ code: 'custom', path, message });
  for (const [index, { deck, from, to }] of compartments.entries()) {
    const under = compartments
      .slice(0, index)
      .find((other) => other.deck === deck && other.from < to && from < other.to);
    if (to <= from) complain(['compartments', index, 'to'], 'it must be greater than "from"');
    else if (under) complain(['compartments', index], `it overlaps ${under.id} on the same deck`);
  }
  for (const [index, { between, watertight, closed }] of doors.entries()) {
    if (closed && !watertight) complain(['doors', index, 'closed'], 'only a watertight door can be closed');
    const [a, b] = between.map((name) => compartments.find(({ id }) => id === name));
    if (!a || !b) continue;
    const apart = Math.abs(decks.indexOf(a.deck) - decks.indexOf(b.deck));
    const shared = Math.min(a.to, b.to) - Math.max(a.from, b.from);
    if (apart === 0 ? shared !== 0 : apart > 1 || shared <= 0) {
      complain(['doors', index, 'between'], `${a.id} and ${b.id} share no bulkhead or deck`);
    }
  }
  for (const [index, { between }] of vents.entries()) {
    if (between[0] === between[1]) complain(['vents', index, 'between'], 'a vent joins two different compartments');
  }
  const vocabulary = vocabularyOf(scenario);
  for (const [index, { evidence }] of script.entries()) {
    if (evidence.kind === 'check') complain(['script', index, 'evidence', 'kind'], 'only the simulator makes a check');
    if (evidence.kind !== 'report' || (evidence.hazard && evidence.compartment)) continue;
    const { problem } = readReport(vocabulary, evidence.text, { topic: evidence.hazard, place: evidence.compartment });
    // Stored scenarios are parsed again, so words that name a hazard and one place pass, whatever they say of them.
    const namesBoth =
      (evidence.hazard ?? namedIn(vocabulary.topics, evidence.text)[0]) !== undefined &&
      (evidence.compartment !== undefined || namedIn(vocabulary.places, evidence.text).length === 1);
    if (problem !== null && !namesBoth) complain(['script', index, 'evidence', 'text'], problem);
  }
}

export const scenarioSchema = scenarioShape.superRefine((scenario, context) => {
  checkNames(scenario, context);
  checkSense(scenario, context);
});
