import type { DispatchView, KnownCall, KnownUnit, Opening } from './view.ts';
import { where } from './wording.ts';

const PURPOSES = { respond: 'to respond', backup: 'as backup', check: 'to check that it is met, by any kind of unit' };

export function describeView({ seconds, quorum, districtMetres, units, calls, openings }: DispatchView): string {
  return [
    `Second ${seconds}. Positions are in metres, and a district reaches ${districtMetres} m from a unit's base.`,
    `A need counts as met once ${quorum} of the units have seen it so. An order sends one unit to one open need.`,
    ...calls.map(describeCall),
    openings.length > 0
      ? "Open needs, most urgent first, with the map's estimate for each unit that may go:"
      : 'No need is open.',
    ...openings.map(describeOpening),
    ...units.map(describeUnit),
  ].join('\n');
}

function describeCall({ id, label, at, severity, waitedSeconds, doubted }: KnownCall): string {
  return `Call ${id} at ${where(at)}: ${label}, ${severity}, has waited ${waitedSeconds} s${doubted ? ', unconfirmed' : ''}`;
}

function describeOpening({ call, need, purpose, count, confirmedBy, candidates }: Opening): string {
  const units = candidates.map(({ unit, seconds }) => `${unit} ${seconds} s`).join(', ') || 'none can';
  const confirmed = confirmedBy.length > 0 ? ` (${confirmedBy.join(', ')} saw it met)` : '';
  return `${call} needs ${count} ${need} ${PURPOSES[purpose]}${confirmed}: ${units}`;
}

function describeUnit({ id, kind, trust, votes, base, call, lastFix }: KnownUnit): string {
  const facts = [
    kind,
    `base ${where(base)}`,
    `trust ${trust}${votes ? '' : ', no vote'}`,
    call ? `on ${call}` : 'free',
    lastFix && `tracked at ${where(lastFix.at)} at second ${lastFix.seconds}`,
  ];
  return `${id}: ${facts.filter(Boolean).join(', ')}`;
}
