import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { eventfulRecord, parse, rechain } from '../protocol/forgery.ts';
import { auditIncident, auditRun } from './audit.ts';

const ENTRIES = parse(await eventfulRecord()).slice(0, -1);
const ANSWERS = [
  { kind: 'evidence', id: 'rain', status: 202 },
  { kind: 'decisions', id: 'd1', status: 200 },
  { kind: 'decisions', id: 'd2', status: 409 },
];
const indexOf = (type) => ENTRIES.findIndex((entry) => entry.type === type);
const through = (type) => ENTRIES.slice(0, indexOf(type) + 1);
const inserted = (type, entry) => parse(rechain(structuredClone(ENTRIES.toSpliced(indexOf(type), 0, entry))));
const audit = (entries, answers = ANSWERS, seen = null) => auditIncident(entries, { answers, seen }).join('\n');

describe('the audit of an incident', () => {
  it('passes one that closed, and one that waits for a person', () => {
    expect(audit(ENTRIES)).toBe('');
    expect(audit(through('escalation.raised'), [])).toBe('');
  });

  const bump = ENTRIES[indexOf('state.bumped')];
  const otherBump = { ...bump, stateVersion: 3, data: { ...bump.data, evidence: { id: 'late', kind: 'water' } } };
  const afterBump = parse(
    rechain(
      structuredClone([
        ...ENTRIES.slice(0, indexOf('plan.committed')),
        otherBump,
        { ...ENTRIES[indexOf('plan.committed')], stateVersion: 3 },
      ]),
    ),
  );
  it.each([
    ['stale commit', afterBump],
    ['lost: gone', ENTRIES, [{ kind: 'evidence', id: 'gone', status: 202 }]],
    ['lost: d3', ENTRIES, [{ kind: 'decisions', id: 'd3', status: 200 }]],
    ['lost: halt', through('escalation.raised'), [{ kind: 'pause', id: 'halt', status: 202 }]],
    ['lost: entry 999', ENTRIES, [], { seq: 999 }],
    ['twice: rain', inserted('incident.closed', bump)],
    ['refused: d1', ENTRIES, [{ kind: 'decisions', id: 'd1', status: 409 }]],
    ['unfinished', through('message'), []],
    ['unfinished', through('escalation.decided'), []],
  ])('finds "%s"', (words, entries, answers = ANSWERS, seen = null) => {
    expect(audit(entries, answers, seen)).toContain(words);
  });

  it('imports nothing but the checker, which imports nothing of Muster', () => {
    const importsOf = (file) => readFileSync(new URL(file, import.meta.url), 'utf8').match(/(?<= from ')[^']+/g);
    expect(importsOf('audit.ts')).toEqual(['../simulation/checker.ts']);
    expect(importsOf('../simulation/checker.ts')).toEqual(['node:crypto']);
  });
});

describe('the audit of a run', () => {
  const target = { incidents: 10, faults: 3 };
  const kinds = ['worker killed', 'server killed', 'Temporal deleted'];
  const enough = { incidents: 10, faults: kinds, kinds, model: { calls: 52, failed: 10 }, decisions: 1, bumps: 1 };

  it.each([
    [{}, []],
    [{ incidents: 9 }, ['too few incidents: 9 of 10']],
    [{ faults: kinds.slice(0, 2) }, ['too few faults: 2 of 3', 'too few faults: no Temporal deleted']],
    [{ model: { calls: 52, failed: 9 } }, ['too few model faults: 9 of 52']],
    [{ model: { calls: 0, failed: 0 } }, ['too few model faults: 0 of 0']],
    [{ decisions: 0 }, ['too few decisions: none took effect']],
    [{ bumps: 0 }, ['too little evidence: none moved a state version']],
  ])('of %j', (change, misses) => expect(auditRun({ ...enough, ...change }, target)).toEqual(misses));
});
