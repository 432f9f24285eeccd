import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importCallsText, scenarioText } from '../../../domains/dispatch/import/file.ts';
import { scenarioSchema } from '../../../domains/dispatch/scenario.ts';
import { parseDocument } from '../../../files/document.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { runs } from '../../harness/fuzz.ts';

const read = (text, flags = {}) => importCallsText(text, 'f.csv', flags);
const callsIn = ({ scenario }) => scenario.script.map(({ atSeconds, evidence }) => ({ atSeconds, ...evidence }));
const timed = (...times) => ['Datetime|Type|Lat|Lon', ...times.map((time) => `${time}|Fall|44.01|-30.02`)].join('\n');
const gaps = (times, flags) => callsIn(read(timed(...times), flags)).map(({ atSeconds }) => atSeconds);

const BY_UNIT = `Call Number,Unit ID,Unit Type,Call Type,Call Type Group,Received DtTm,On Scene DtTm,Transport DtTm,Available DtTm,Location
8,T 2,TRUCK,Other,,03/14/2021 12:10:00 PM,,,03/14/2021 12:12:00 PM,"(44.03, -30.04)"
7,M1,MEDIC,Medical Incident,Potentially Life-Threatening,03/14/2021 11:58:00 AM,03/14/2021 12:05:00 PM,03/14/2021 12:15:00 PM,03/14/2021 01:00:00 PM,"(44.01, -30.02)"
7,E1,ENGINE,Medical Incident,Potentially Life-Threatening,03/14/2021 11:58:00 AM,03/14/2021 12:02:30 PM,,03/14/2021 12:20:00 PM,"(44.01, -30.02)"
7,P9,PATROL,Medical Incident,Potentially Life-Threatening,03/14/2021 11:58:00 AM,,,03/14/2021 12:01:00 PM,"(44.01, -30.02)"
`;

describe('importing calls', () => {
  it('joins the rows of a call, and keeps what the real fleet took', () => {
    const imported = read(BY_UNIT);
    expect(imported).toMatchObject({ calls: 2, units: 4, skipped: [] });
    expect(callsIn(imported)).toEqual([
      {
        ...{ atSeconds: 0, id: '7', kind: 'call', label: 'Medical Incident', at: { lat: 44.01, lon: -30.02 } },
        ...{ severity: 'life-threatening', needs: ['ambulance', 'engine'] },
        ...{ recordedResponseSeconds: 270, sceneSeconds: 600 },
      },
      {
        ...{ atSeconds: 720, id: '8', kind: 'call', label: 'Other', at: { lat: 44.03, lon: -30.04 } },
        ...{ severity: 'urgent', needs: ['engine'] },
      },
    ]);
    const units = imported.scenario.units.map(({ id, kind }) => `${id} ${kind}`);
    expect(units).toEqual(['E1 engine', 'M1 ambulance', 'P9 police', 'T-2 engine']);
  });

  it('gives the same scenario for the same rows as a spreadsheet saves them', () => {
    const [header, ...rows] = BY_UNIT.replace(/,(?! )/g, ';')
      .trim()
      .split('\n');
    const counted = rows.reverse().map((row) => row.replace(/^\d/, '$&.0'));
    const saved = ['Calls, by date', '', header.toUpperCase().replaceAll(' ', '_'), ';;', ...counted].join('\r\n');
    expect(read(saved).scenario).toEqual(read(BY_UNIT).scenario);
  });

  it.each([
    '04/18/2020 09:51:00 PM',
    '4/18/20 9:51 p.m.',
    '18.04.2020 21:51',
    '18-04-2020 21.51',
    '18.04.2020 21.51.00',
    '18 Apr 2020, 9.51 pm',
    '18/04/2020 21h51',
    '2020-04-18T21:51:00.000',
    '2020 Apr 18 09:51:00 PM',
    '18-Apr-20 21:51',
    'Saturday, April 18th, 2020 at 9:51pm',
    '2020-04-18T23:51+02:00',
    '43939.910416667',
    '1587246660000',
    '1587246660.25',
    '20200418T215100Z',
    '20200418215100',
    '20200418 2151',
    '2020-4-18 21:51:0',
    '2020-04-18 21:51:00 +0000 UTC',
    '4/18/2020 @ 9:51p',
    '18.04.2020 21,51',
    '2020-04-18_21-51-00',
    '2020/04/18 21:51:00+00',
    '2020-04-18 21:51:00.1234567',
    'Apr 18 2020  9:51:00:000PM',
    '18-APR-20 09.51.00 PM',
    '18-APR-20 09.51.00.000000000 PM',
    '18APR2020:21:51:00',
    '9:51 PM 4/18/2020',
    'Sat Apr 18 14:51:00 PDT 2020',
    'Sat Apr 18 2020 14:51:00 GMT-0700 (Pacific Daylight Time)',
    'Sat, 18 Apr 2020 21:51:00 GMT',
    '4/18/2020 5:51 PM EDT',
    '2020-04-19 03:21 UTC+5:30',
    '2020-04-18 23:51 Europe/Paris',
    '2020-04-18T23:51:00+02:00[Europe/Paris]',
    '18. April 2020 um 21:51 Uhr',
    '18 de abril de 2020, 21:51',
    '18 avr. 2020 à 21h51',
    '2020年4月18日 21:51',
    '２０２０／０４／１８　２１：５１',
  ])('reads the time %s', (time) => {
    expect(gaps(['2020-04-18 21:50', time], { timeZone: 'UTC' })).toEqual([0, 60]);
  });

  it.each([
    '2020-04-18 21:61',
    '2020-04-18 21:51 AM',
    '2020-04-18 21:51+15:00',
    '18 Maybe 2020 21:51',
    '51:00.0',
    '21.51',
  ])('skips a row whose time is %s', (time) => {
    expect(read(timed('2020-04-18 21:50', time), { timeZone: 'UTC' })).toMatchObject({
      calls: 1,
      skipped: [{ line: 3 }],
    });
  });

  it.each([
    ['Date|Time', '2021-05-20|8.10', '2021-05-20|14.45'],
    ['Date|Time', '20210520|810', '20210520|1445'],
    ['Date|Time', '20 May 2021|81000', '20 May 2021|144500', '20 May 2021|144500'],
    ['Date|Time', '44336|0.340277778', '44336|0.614583333'],
    ['Date|Time', '5/20/2021 12:00:00 AM|8.10 am', '5/20/2021 12:00:00 AM|2.45 p.m.'],
    ['Date|Time', '2021-05-20T00:00:00Z|1970-01-01 08:10', '2021-05-20T00:00:00Z|1/0/1900 14:45'],
    ['Call Date|Logged', '2021/05/20 07:00:00+00|08:10', '2021/05/20 07:00:00+00|14:45'],
    ['Call Date|Dispatch Time', '2021-05-20|0810', '2021-05-20|1445'],
    ['Report Date|Time', '2021-05-20|08:10', '2021-05-20|14:45'],
    ['Datum|Uhrzeit', '20.05.2021|08:10', '20.05.2021|14:45'],
    ['Dispatch Datetime|Zip', '2021-05-20 08:10|44336', '2021-05-20 14:45|44337'],
  ])('finds the day and the time under %s in %s', (header, ...times) => {
    const { scenario } = read(timed(...times).replace('Datetime', header));
    expect([scenario.name, ...scenario.script.map(({ atSeconds }) => atSeconds)]).toEqual([
      'Calls of 2021-05-20',
      0,
      23_700,
    ]);
  });

  it.each([
    ['8.25', '14.75'],
    ['8', '14'],
  ])('does not take the hours %s and %s for clocks', (...hours) => {
    const text = timed(...hours.map((hour) => `2021-05-20|${hour}`)).replace('Datetime', 'Date|Time');
    expect(() => read(text)).toThrow(`f.csv:2: "${hours[0]}" is not a date and a time`);
  });

  it('asks for the zone if abbreviations that it does not know differ', () => {
    const times = ['2020-03-29 01:50 CET', '2020-03-29 03:10 CEST'];
    expect(() => gaps(times)).toThrow(/f.csv:2: .* not known, but .* on line 3.*--time-zone/);
    expect(gaps(times, { timeZone: 'Europe/Berlin' })).toEqual([0, 1200]);
    expect(gaps(['2020-03-28 01:50 CET', '2020-03-28 03:10 CET'])).toEqual([0, 4800]);
  });

  it('reads 12 AM as midnight, and hour 24 as the next day, and says so', () => {
    const times = ['10/24/2011 11:00:00 PM +0000', '10/25/2011 12:10:00 AM +0000', ' 2011-10-24T24:22:00+0000'];
    expect(gaps(times)).toEqual([0, 4200, 4920]);
    expect(read(timed(...times)).notes[0]).toContain('Hour 24, as on line 4');
  });

  it('asks for the order of day and month unless some date shows it', () => {
    const times = ['01/02/2020 10:00', '02/02/2020 10:00'];
    expect(() => gaps(times)).toThrow(/^f.csv:2: "01\/02\/2020 10:00" is ambiguous.*--date-order/);
    expect(gaps(times, { dateOrder: 'dmy' })).toEqual([0, 86_400]);
    expect(gaps(times, { dateOrder: 'MDY' })).toEqual([0, 31 * 86_400]);
    expect(gaps([...times, '13/02/2020 10:00'])[1]).toBe(86_400);
    expect(() => gaps(['13/02/2020 10:00', '02/13/2020 10:00'])).toThrow(/f.csv:2: .* day first, but .* on line 3/);
  });

  it('asks whether short dates start with the year, unless that is impossible or changes no gap', () => {
    const times = ['24-06-11 23:55', '24-06-12 00:05'];
    expect(() => gaps(times)).toThrow(/f.csv:3: .* may be a year.*--date-order.* ymd/);
    expect(gaps(times, { dateOrder: 'ymd' })).toEqual([0, 600]);
    expect(gaps(['24/06/11 23:55', '25/06/11 00:05'], { dateOrder: 'dmy' })).toEqual([0, 600]);
    expect(gaps(['6/24/11 23:55', '6/25/11 00:05'])).toEqual([0, 600]);
    expect(gaps(['24/06/11 10:00', '24/06/11 10:10'])).toEqual([0, 600]);
  });

  it('takes a column of midnights for dates, finds the times beside it, and says which columns it used', () => {
    const file = (header, ...times) =>
      [
        `Datetime,${header},Type,Lat,Lon`,
        ...times.map((time) => `2021-05-20 00:00:00,${time},Unresponsive,44,-30`),
      ].join('\n');
    for (const day of ['', '1899-12-30 ']) {
      const imported = read(file('Logged', `${day}09:00`, `${day}09:30`));
      expect(callsIn(imported)).toMatchObject([{ atSeconds: 0, severity: 'life-threatening' }, { atSeconds: 1800 }]);
      expect(imported.notes).toContainEqual(expect.stringContaining('received="Logged", date="Datetime"'));
    }
    for (const unclear of [file('Logged,Shut', '09:00,09:20', '09:30,09:40'), file('Note', 'a', 'b')])
      expect(() => read(unclear)).toThrow(/under "Datetime".*--column received=NAME/);
  });

  it('follows the clocks of a zone, and asks for one if only some times have theirs', () => {
    const timeZone = 'America/Los_Angeles';
    expect(gaps(['2020-03-08 01:50', '2020-03-08 03:10'], { timeZone })).toEqual([0, 1200]);
    const repeated = 'Received,Arrived,Type,Lat,Lon\n2020-11-01 01:55,2020-11-01 01:03,Fall,44,-30';
    expect(callsIn(read(repeated, { timeZone }))[0].recordedResponseSeconds).toBe(480);
    expect(() => gaps(['2020-03-08 01:50', '2020-03-08 03:10Z'])).toThrow(/f.csv:2: .* has no time zone.*--time-zone/);
    expect(() => gaps(['2020-03-08 01:50'], { timeZone: 'Pacific Time' })).toThrow('"Pacific Time" is not known');
  });

  it('joins a date and times of day that have columns of their own', () => {
    const text = 'Date,Time,Arrived,Type,Lat,Lon\n2020-04-18,23:58,00:04,Fall,44,-30\n2020-04-19,00:01,,Fall,44,-30';
    expect(callsIn(read(text))).toMatchObject([{ recordedResponseSeconds: 360 }, { atSeconds: 180 }]);
    expect(read(text, { day: '2020-04-19' }).skipped).toEqual([{ line: 2, reason: 'is not on 2020-04-19' }]);
  });

  it.each(['44,01||-30,02', '44.01° N||30.02° W', '|POINT (-30.02 44.01)|', '|"1 High St\n(44.01, -30.02)"|'])(
    'reads the place %j',
    (place) => {
      const [call] = callsIn(read(`Datetime|Type|Lat|Location|Lon\n2020-04-18 10:00|Fall|${place}`));
      expect(call.at).toEqual({ lat: 44.01, lon: -30.02 });
    },
  );

  it('sends the police to a disabled vehicle', () => {
    const text = timed('2020-04-18 10:00').replace('Fall', 'Traffic: DISABLED VEHICLE');
    expect(callsIn(read(text))).toMatchObject([{ severity: 'routine', needs: ['police'] }]);
  });

  it('reports each skipped row with its line and reason', () => {
    const rows = [
      ['1,2020-04-18 10:00,Fall,44.01,-30.02', null],
      ['', null],
      ['1,2020-04-18 10:00,Fall,44.01,-30.02', 'repeats the call of line 2'],
      ['1,2021-04-18 10:00,Fall,44.01,-30.02', 'on line 2 too, over a day earlier'],
      ['2,2020-02-30 10:00,Fall,44.01,-30.02', 'not a date on the calendar'],
      ['3,2020-04-18,Fall,44.01,-30.02', 'has no time of day'],
      ['4,2020-04-18 25:00,Fall,44.01,-30.02', 'not a date and a time'],
      ['5,2020-04-18 10:00,Fall,,', 'has no coordinates'],
      ['6,2020-04-18 10:00,Fall,0,0', 'unknown place'],
      ['7,2020-04-18 10:00,Fall,-122.3,47.6', 'not a latitude and a longitude'],
      ['8,2020-04-18 10:00,Fall,46.01,-30.02', '222 km from the other calls'],
      ['9,2020-04-18 10:00,Code 9,44.01,-30.02', '"Code 9" is not known; give it with --type'],
      ['10,2020-04-18 10:00,Fall, bad,44.01,-30.02', 'more cells than the header'],
    ];
    const { calls, skipped } = read(['Id,Datetime,Type,Lat,Lon', ...rows.map(([row]) => row)].join('\n'));
    const expected = rows.flatMap(([, reason], index) =>
      reason ? [{ line: index + 2, reason: expect.stringContaining(reason) }] : [],
    );
    expect({ calls, skipped }).toEqual({ calls: 1, skipped: expected });
  });

  it("takes the user's word on columns, call types and units", () => {
    const text = 'Wann;Was;Wagen;Breite;Länge\n2020-04-18 10:00;Brand;LF 8;44,01;-30,02';
    expect(() => read(text)).toThrow('has no header with columns that are known');
    const column = ['received=wann', 'type=Was', 'unit=Wagen', 'lat=Breite', 'lon=Länge'];
    expect(() => read(text, { column })).toThrow(/f.csv:2: the kind of unit "LF 8" is not known.*--unit-type/);
    expect(() => read(text, { column: [...column, 'id=Nr'] })).toThrow(/no column "Nr".*Wann, Was/);
    expect(() => read(text, { column, type: ['Brand=urgnt:engine'] })).toThrow('Did you mean "urgent"?');

    const imported = read(text, { column, unitType: ['*=engine'], type: ['brand=routine:engine+police'] });
    expect(callsIn(imported)).toMatchObject([{ severity: 'routine', needs: ['engine', 'police'] }]);
    expect(imported.scenario.units.map(({ id }) => id)).toEqual(['LF-8', 'P1', 'P2']);
    expect(imported.notes.at(-1)).toContain('made up: P1, P2');
  });

  it('refuses call numbers that a spreadsheet has rounded, since different calls would merge', () => {
    expect(() => read(BY_UNIT.replace('\n8,', '\n2.01093E+08,'))).toThrow('f.csv:2: a spreadsheet has rounded');
  });

  it('refuses more calls or units than a scenario holds, and says how to get fewer', () => {
    const rows = (count, unit) =>
      Array.from({ length: count }, (_, n) => `${n},2020-04-18 10:00,Fall,44,-30,${unit(n)}`);
    const file = (lines) => ['Id,Datetime,Type,Lat,Lon,Unit', ...lines].join('\n');
    expect(() => read(file(rows(50_001, () => '')))).toThrow('f.csv: has more than the limit of 50000 rows');
    expect(() => read(file(rows(251, (n) => `M${n}`)))).toThrow(/251 units, and the limit is 250.*--day/);
    expect(() => read(file(rows(5_001, () => '')))).toThrow(/5001 calls, and the limit is 5000.*--day 2020-04-18/);
  });

  it('turns any damaged file into a valid scenario or a refusal', () => {
    const scrap = fc.oneof(
      fc.constantFrom(...',;"\n:/-.() 0192', '24', '-85', '179.9', 'PM', '+0000', 'NULL', '__proto__', '\u001b', '𝔘'),
      fc.string({ unit: 'binary', maxLength: 80 }),
    );
    const edits = fc.array(fc.tuple(fc.nat(BY_UNIT.length), fc.nat(12), scrap), { minLength: 1, maxLength: 6 });
    let accepted = 0;
    const survives = fc.property(edits, (changes) => {
      const text = changes.reduce((so, [at, cut, put]) => so.slice(0, at) + put + so.slice(at + cut), BY_UNIT);
      try {
        const { scenario, calls } = read(text.toWellFormed());
        const written = parseDocument(scenarioText(scenario, 'yaml'), 's.yaml').value;
        expect(written).toEqual(scenario);
        expect(scenarioSchema.parse(written).script).toHaveLength(calls);
        accepted += 1;
      } catch (error) {
        if (!(error instanceof Refusal) || !error.message.startsWith('f.csv')) throw error;
      }
    });
    fc.assert(survives, runs(300));
    expect(accepted).toBeGreaterThan(150);
  });
});
