import { describe, expect, it } from 'vitest';
import { describeAlert } from '../../domains/kit/alerts.ts';
import { importCap } from '../../domains/kit/import/cap.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { ship } from '../../domains/ship/domain.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { importFirms } from '../../domains/wildfire/import/firms.ts';
import { verifyRecord } from '../../features/records.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { presetFields } from './incidents.ts';
import { BARGE } from './ship/barge.ts';

const FIRE = presetFields(wildfire, 'normal');
const scenario = wildfire.scenarioSchema.parse(FIRE);

/** Each piece of evidence in a run that gets these at its start: its minute, its result and its summary. */
async function run(domain, fields, pieces) {
  const script = pieces.map((evidence) => ({ atSeconds: 0, evidence }));
  const incident = await new InProcessIncident({
    domain,
    scenario: domain.scenarioSchema.parse({ ...fields, script }),
  }).run();
  expect(verifyRecord(incident.exportRecord(), { domains: BUILT_IN_DOMAINS }).error).toBeNull();
  let minute = 0;
  return incident.entries.flatMap(({ type, data }) => {
    if (type === 'time.advanced') minute = data.toSeconds / 60;
    return 'evidence' in data ? [[minute, type, data.summary]] : [];
  });
}

describe('FIRMS detections', () => {
  const csv = (...times) =>
    [
      'latitude,longitude,acq_date,acq_time',
      ...times.map((time, at) => `${38.703 + at * 0.004},-120.598,${time}`),
    ].join('\n');
  const read = (text, options) => importFirms([text], 'f.csv', scenario, options);
  const minutesIn = async (text, options) => (await read(text, options)).evidence.map(({ atMinute }) => atMinute);
  const CLEAN = csv('2025-03-04,2350', '2025-03-05,0015', '2025-03-05,0905');

  it('arrive at their own times, and not at all after the end', async () => {
    const { evidence, notes } = await read(CLEAN);
    expect(notes).toEqual([expect.stringMatching(/120 minutes are over: 1\..*--start "2025-03-05 09:05"/)]);
    expect((await run(wildfire, FIRE, evidence)).map(([minute, type]) => `${minute} ${type}`)).toEqual([
      '0 state.bumped',
      '0 evidence.noted',
      '0 evidence.noted',
      '25 state.bumped',
    ]);
  });

  it('that are still to come are hidden from the agents', async () => {
    const world = wildfire.open(scenario, 1);
    const told = wildfire.applyEvidence(world, (await read(CLEAN)).evidence[1]).world;
    expect(wildfire.nextNewsSeconds(told)).toBe(1_500);
    expect(wildfire.publicView(told)).toEqual(wildfire.publicView(world));
  });

  it("count from --start and from the incident's minute", async () => {
    expect(await minutesIn(CLEAN, { start: '2025-03-05 00:00', fromMinute: 10 })).toEqual([undefined, 25, 555]);
    await expect(minutesIn(CLEAN, { start: 'noon' })).rejects.toThrow('--start');
  });

  it('keep their times as a spreadsheet saves them, or the import asks', async () => {
    const saved = csv('4/3/2025,2350', '5/3/2025,15', '5/3/2025,9:05:00');
    await expect(minutesIn(saved)).rejects.toThrow(/f\.csv:2: .*--date-order/);
    expect(await minutesIn(saved, { dateOrder: 'dmy' })).toEqual(await minutesIn(CLEAN));
    expect(await minutesIn(csv('4/3/2025,228', '4/3/2025,0300'))).toEqual([undefined, 32]);
    expect(await minutesIn(csv('4/3/2025,"1,840"', '4/3/2025,1.910'))).toEqual([undefined, 30]);
    expect(await read(csv('2025-03-04,0100', '2025-03-04,soon'))).toMatchObject({ inside: 1, skipped: [{ line: 3 }] });
  });

  it.each([
    ['Acquisition Date,Time (UTC)', '4 Mar 2025,23.50', '5 Mar 2025,0.15', '5 Mar 2025,9.05'],
    [
      'ACQ_DATE,ACQ_TIME',
      '2025/03/04 00:00:00+00,2350.0',
      '2025/03/05 00:00:00+00,15.0',
      '2025/03/05 00:00:00+00,905.0',
    ],
    ['acq_date,acq_time', '45720,0.993055556', '45721,0.010416667', '45721,0.378472222'],
    ['YearDay,Time', '2025063,2350', '2025064,0015', '2025064,0905'],
    ['YYYYMMDD,HHMM', '20250304,2350', '20250305,0015', '20250305,0905'],
    ['acq_datetime', '2025-03-04T23:50:00Z', '2025-03-04T16:15:00-08:00', '1741165500000'],
  ])('have the same times under %s', async (header, ...times) => {
    expect(await read(csv(...times).replace('acq_date,acq_time', header))).toEqual(await read(CLEAN));
  });

  it('are the same in full-width digits, and wherever the pieces of the file end', async () => {
    const wide = CLEAN.replace(/[\d.-]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0));
    expect(await read(wide)).toEqual(await read(CLEAN));
    const long = `${CLEAN}\n${'1.5,1.5,2025-03-04,2350\n'.repeat(26_000)}north,1.5,,`.replaceAll('\n', '\r\n');
    const pieces = long.match(/[^\r]*\r|[^\r]+$/g);
    expect(await importFirms(pieces, 'f.csv', scenario)).toMatchObject({ inside: 3, skipped: [{ line: 26_005 }] });
  });

  it('that cannot be read are all counted, and the first are listed', async () => {
    const { skipped, notes } = await read(`${CLEAN}${'\nnorth,1,,'.repeat(1_200)}`);
    expect([skipped.length, notes[0]]).toEqual([1_000, 'Rows skipped: 1200, of which 1000 are listed.']);
  });

  it.each([
    ['L', 'M', 'H'],
    ['l', 'n', 'h'],
    ['Low', 'Medium', 'High confidence'],
    ['29%', '30.0', '１００'],
  ])('are graded by %s, %s and %s', async (...grades) => {
    const text = ['latitude,longitude,confidence', ...grades.map((grade) => `38.71,-120.55,${grade}`)].join('\n');
    expect(await read(text, { confidence: 'nominal' })).toMatchObject({ inside: 2, skipped: [] });
    expect(await read(text, { confidence: 'high' })).toMatchObject({ inside: 1, skipped: [] });
  });

  it('are not graded by guesswork', async () => {
    const nominal = { confidence: 'nominal' };
    await expect(read(CLEAN, nominal)).rejects.toThrow('has no column "confidence"');
    await expect(read('lat,lon,confidence\n38.71,-120.55,0.85', nominal)).rejects.toThrow(
      'no confidence that can be read',
    );
  });
});

describe('a CAP alert', () => {
  const alert = (shapes, expires = '2025-01-01T13:30:00+01:00') =>
    importCap(
      `<alert><identifier>a</identifier><sender>met</sender><sent>2025-01-01T12:00:00-00:00</sent><status>Actual</status>
       <msgType>Alert</msgType><info><event>Gale</event><expires>${expires}</expires>
       <area><areaDesc>Here</areaDesc>${shapes}</area></info></alert>`,
      'a.cap',
    ).evidence[0];
  const answerTo = (shapes) => wildfire.applyEvidence(wildfire.open(scenario, 1), alert(shapes));
  const coveredBy = (shapes) => answerTo(shapes).world.known.alerts[0].covers;
  const NORTH_HALF = '<polygon>38.725,-121 38.725,-120 39,-120 39,-121 38.725,-121</polygon>';

  it.each([
    [wildfire, FIRE],
    [ship, { ...BARGE, minutes: 40 }],
  ])('holds until it expires (%#)', async (domain, fields) => {
    expect(await run(domain, fields, [alert('')])).toEqual([
      [0, 'state.bumped', 'Official alert from met: Gale (Here).'],
      [30, 'state.bumped', 'The official alert from met has expired: Gale.'],
    ]);
    expect(await run(domain, fields, [alert('', '2025-01-02T12:00:00Z')])).toHaveLength(1);
  });

  it('holds for the communities in its area, and for none when that lies off the map', () => {
    const north = scenario.communities.filter(({ at }) => at.y < 8).map(({ name }) => name);
    expect(north).toHaveLength(1);
    expect(coveredBy(NORTH_HALF)).toEqual(north);
    expect(describeAlert(answerTo(NORTH_HALF).world.known.alerts[0])).toContain(`It covers ${north[0]}.`);
    expect(coveredBy('<circle>38.72, -120.56 30</circle>')).toHaveLength(scenario.communities.length);
    expect(coveredBy('<circle>38.7001,-120.5999 0</circle>')).toEqual([]);
    expect(answerTo('<circle>38.72,-121.5 30</circle>')).toEqual({
      result: 'noted',
      reason: 'Its area lies elsewhere.',
    });
  });

  it('is widened, and not cut, when its outline is too long for a piece of evidence', () => {
    const zigzag = Array.from({ length: 2_000 }, (_corner, at) => `${39 + (at % 2) / 100},${-120 - at / 2_000}`);
    const long = `<polygon>38.725,-121 38.725,-120 ${zigzag.join(' ')}</polygon>`;
    expect(JSON.stringify(alert(long)).length).toBeLessThan(1_000);
    expect(coveredBy(long)).toEqual(coveredBy(NORTH_HALF));
  });

  it('holds for a ship whose position is in its area, even across the date line', () => {
    const pacific = alert('<polygon>50,179 52,179 52,-179 50,-179 50,179</polygon>');
    const resultAt = (position) =>
      ship.applyEvidence(ship.open(ship.scenarioSchema.parse({ ...BARGE, position }), 1), pacific).result;
    const positions = [{ lat: 51, lon: -179.5 }, { lat: 51, lon: 0 }, undefined];
    expect(positions.map(resultAt)).toEqual(['bumped', 'noted', 'bumped']);
  });
});
