import { describe, expect, it } from 'vitest';
import { importCallsText } from '../../../domains/dispatch/import/file.ts';

const read = ([header, ...rows], flags = {}) =>
  importCallsText(
    [`Type,Lat,Lon,${header}`, ...rows.map((row, n) => `Fall,44.0${n},-30,${row}`)].join('\n'),
    'f.csv',
    flags,
  );
const gaps = (lines, flags = {}) => read(lines, flags).scenario.script.map(({ atSeconds }) => atSeconds);
const waits = (lines) => read(lines).scenario.script.map(({ evidence }) => evidence.recordedResponseSeconds);

describe('a year of two digits', () => {
  it.each([
    ['Datetime', '23-06-11 23:55', '23-06-12 00:05', '23-06-77 00:10'],
    ['Datetime', '23-02-27 23:55', '23-02-28 00:05', '23-02-29 00:10'],
    ['Datetime,Arrived', '23-06-11 23:55,', '23-06-12 00:05,01/01/1900'],
    ['Datetime', '23-Jun-11 23:55', '23-Jun-12 00:05'],
  ])('is asked about under %s in %s, %s', (...lines) => {
    expect(() => read(lines)).toThrow(/may be a year.* ymd/);
    expect(gaps(lines, { dateOrder: 'ymd' })).toEqual([0, 600]);
  });

  it('is not asked about if a date rules it out and the rest lie close', () => {
    expect(gaps(['Datetime', '06/11/23 10:00', '06/12/23 10:00', '06/13/23 10:00'])).toEqual([0, 86_400, 172_800]);
  });

  it('is noted for a lone date, and asked about if a flag depends on it', () => {
    const lines = ['Datetime', '23-06-11 10:00', '23-06-11 10:10'];
    expect(read(lines).notes[0]).toContain('--date-order ymd');
    for (const flags of [{ day: '2023-06-11' }, { timeZone: 'Europe/Oslo' }]) {
      expect(() => read(lines, flags)).toThrow('may be a year');
      expect(read(lines, { ...flags, dateOrder: 'ymd' }).scenario.name).toBe('Calls of 2023-06-11');
    }
  });
});

describe('a time in several columns', () => {
  it.each([
    ['Date,Time Reported', '2023-06-11 12:00:00,07:00', '2023-06-11 12:00:00,13:30'],
    ['Date,Time Reported', '2023-06-10T18:30:00Z,07:00', '2023-06-10T18:30:00Z,13:30'],
    ['Date,Time,AM/PM', '2023-06-11,7:00,AM', '2023-06-11,1:30,p.m.'],
    ['AM/PM,Date,Time', 'AM,2023-06-11,700', 'PM,2023-06-11,130'],
    ['Date,Time,Shift', '2023-06-11,7:00,PM', '2023-06-11,13:30,AM'],
    ['Date,Time', '2023-06-11,7', '2023-06-11,13.3', '2023-06-11,13.31'],
  ])('is read under %s in %s', (...lines) => {
    expect(gaps(lines).slice(0, 2)).toEqual([0, 23_400]);
  });

  it('is skipped if its AM or PM is missing', () => {
    expect(read(['Date,Time,AM/PM', '2023-06-11,7:00,AM', '2023-06-11,1:30,']).skipped).toMatchObject([{ line: 3 }]);
  });

  it('is on the local day of a midnight that is written in UTC', () => {
    const lines = ['Date,Time', '2023-06-10T22:00:00Z,07:00', '2023-06-11T22:00:00Z,08:00'];
    expect(read(lines, { day: '2023-06-11', timeZone: 'Europe/Oslo' }).skipped).toMatchObject([{ line: 3 }]);
    expect(() => read(lines, { day: '2023-06-11' })).toThrow('--time-zone');
  });

  it('is asked about if a program has filled in another date', () => {
    const lines = ['Call Date,Call Time', '2023-06-11,2024-02-02 23:55:00', '2023-06-12,2024-02-02 00:05:00'];
    expect(() => read(lines)).toThrow(/f.csv:2: "2024-02-02 23:55:00" .* "2023-06-11".*--column date="Call Date"/);
    expect(gaps(lines, { column: ['date=Call Date'] })).toEqual([0, 600]);
    expect(read(lines, { column: ['date='] }).scenario.name).toBe('Calls of 2024-02-02');
  });
});

it.each([
  ['--column received=', 'Date,Response Time', '2023-06-11,415', '2023-06-11,230'],
  ['--column received=', 'Date,Turnout', '2023-06-11,00:01:10', '2023-06-11,00:02:00'],
  [
    '--column received=',
    'Eingang,Date Closed',
    '2023-06-11 10:00,2023-06-13 08:00',
    '2023-06-11 10:20,2023-06-12 09:00',
  ],
  ['--column date=', 'Time,Last Updated', '10:00,2023-07-01', '10:20,2023-08-01'],
  ['the year 6112', 'Date,Time', '6112023,10:00', '6122023,10:00'],
  ['the year 2043', 'Datetime', '2306112355', '2306120005'],
  ['a number of hours', 'Date,Time', '2023-06-11,7.5', '2023-06-11,13.25'],
])('a file is refused with "%s" under %s', (message, ...lines) => {
  expect(() => read(lines)).toThrow(message);
});

it('a zone in brackets counts', () => {
  expect(gaps(['Datetime', '2023-11-05 01:55 (EDT)', '2023-11-05 01:05 (EST)'])).toEqual([0, 600]);
});

describe('an on-scene time', () => {
  it.each(['1970-01-01 00:00:00', '1/1/1900 12:00 AM', '0', '0000', '00:00'])('of %s is no value', (unset) => {
    expect(waits(['Date,Time,Arrived', `2023-06-11,1900,${unset}`, '2023-06-11,2355,0000'])).toEqual([undefined, 300]);
  });

  it("is read with a dot if the call's own has one, and with its own AM or PM", () => {
    expect(waits(['Datetime,Arrived', '2023-06-11 19.05,19.1', '2023-06-11 19.15,19.22'])).toEqual([300, 420]);
    expect(waits(['Date,Time,AM/PM,Arrived,AM/PM', '2023-06-11,12:58,PM,1:03,PM'])).toEqual([300]);
  });

  it('is counted if it cannot be read', () => {
    const { notes } = read(['Datetime,Arrived', '2023-06-11 19:05,soon', '2023-06-11 19:15,412', '2023-06-11 19:25,']);
    expect(notes).toContainEqual(expect.stringContaining(': 2, such as "soon" on line 2'));
  });
});

it('the lines that a stray quote joins are named, and a note of two lines is kept', () => {
  const notes = ['"loose', 'gate', 'hose 2"', '"one, two\nthree"'];
  expect(read(['Datetime,Notes', ...notes.map((note) => `2023-06-11 10:00,${note}`)])).toMatchObject({
    calls: 1,
    skipped: [{ line: 2, reason: expect.stringContaining('runs on to line 4') }],
  });
});
