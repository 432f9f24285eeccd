import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { InProcessIncident } from '../../service/in-process/incident.ts';

const SCENARIOS = new URL('../../scenarios/', import.meta.url);

export const presetNames = (domain) =>
  readdirSync(new URL(domain.id, SCENARIOS))
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => file.replace('.yaml', ''));

/** As written in the file, before the schema has seen it. */
export function presetFields(domain, name) {
  const read = (file) => readFileSync(new URL(`${domain.id}/${file}`, SCENARIOS), 'utf8');
  const fields = parse(read(`${name}.yaml`));
  for (const field of domain.attachments ?? []) fields[field] &&= JSON.parse(read(fields[field]));
  return fields;
}

export const preset = (domain, name, changes = {}) =>
  domain.scenarioSchema.parse({ ...presetFields(domain, name), ...changes });

export const run = (domain, scenario, options = {}) => new InProcessIncident({ domain, scenario, ...options }).run();

export const dataOf = (incident, type) =>
  incident.entries.filter((entry) => entry.type === type).map(({ data }) => data);

export const messagesOf = (incident) => dataOf(incident, 'message').map(({ envelope }) => envelope);

/** The public view with the observations that pass the filter. */
export const viewOf = (domain, world, knows = (_observation) => true) =>
  domain.withObservations(domain.publicView(world), domain.observations(world).filter(knows));

export const shortlist = (domain, view, agent, concession = 1) =>
  domain.search(view, { agent, concession, findRoutes: (from, to) => domain.findRoutes?.(view, from, to) ?? [] });
