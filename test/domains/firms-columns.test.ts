import { describe, expect, it } from 'vitest';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { importFirms } from '../../domains/wildfire/import/firms.ts';
import { presetFields } from './incidents.ts';

const scenario = wildfire.scenarioSchema.parse(presetFields(wildfire, 'normal'));
const read = ([header, ...rows], options = {}) => {
  const lines = [`latitude,longitude,${header}`, ...rows.map((row, n) => `${38.703 + n * 0.004},-120.598,${row}`)];
  return importFirms([lines.join('\n')], 'f.csv', scenario, options);
};
const minutes = async (lines, options = {}) =>
  (await read(lines, options)).evidence.map(({ atMinute = 0 }) => atMinute);

describe('the times of FIRMS detections', () => {
  it.each(['acq_time (HHMM)', 'acq_time_local', 'Hora'])('are found under %s, which a note names', async (name) => {
    const lines = [`acq_date,${name}`, '2024-07-09,1000', '2024-07-09,1030'];
    expect(await minutes(lines)).toEqual([0, 30]);
    expect((await read(lines)).notes).toEqual([expect.stringContaining(`"acq_date" and "${name}"`)]);
  });

  it.each([
    ['acq_date,Time (GMT)', '2024-07-09,2345', '2024-07-10,0015'],
    ['acq_date,acq_time,timestamp', '2024-07-09,2345,2024-09-01 10:00', '2024-07-10,0015,2024-09-01 10:00'],
    ['acq_date,acq_time', '2024-07-09,2025-02-02 23:45:00', '2024-07-10,2025-02-02 00:15:00'],
    ['acq_date,acq_time,AM/PM', '2024-07-09,12:45,PM', '2024-07-09,1:15,PM'],
    ['acq_date,acq_time', '2024-07-09,9', '2024-07-09,9.3', '2024-07-09,9.35'],
    ['acq_datetime,time_of_day', '2024-07-09 10:00,D', '2024-07-09 10:30,D'],
  ])('are read under %s in %s', async (...lines) => {
    expect((await minutes(lines)).slice(0, 2)).toEqual([0, 30]);
  });

  it('are said to be missing', async () => {
    const { notes } = await read(['acq_date,overpass', '2024-07-09,1000', '2024-07-09,1030']);
    expect(notes).toEqual([expect.stringContaining('no column acq_time')]);
  });

  it.each([
    [['acq_date,acq_time', '24-07-09,1000', '24-07-09,1030'], { start: '2024-07-09 10:00' }, 'ymd'],
    [['acq_time', '09/07/2024 23:45', '10/07/2024 00:15'], {}, 'dmy'],
  ])('need the order of %j', async (lines, options, dateOrder) => {
    await expect(read(lines, options)).rejects.toThrow('--date-order');
    expect(await minutes(lines, { ...options, dateOrder })).toEqual([0, 30]);
  });

  it.each([
    ['the year 7092', '7092024,1000', '7102024,1000'],
    ['a number of hours', '2024-07-09,9', '2024-07-09,9.5'],
  ])('are refused with "%s"', async (message, ...rows) => {
    await expect(read(['acq_date,acq_time', ...rows])).rejects.toThrow(message);
  });
});

it('the detections that a stray quote joins are named', async () => {
  const { skipped } = await read(['acq_date,note', ...['"a', 'b', 'c"', 'd'].map((note) => `2024-07-09,${note}`)]);
  expect(skipped).toEqual([{ line: 2, reason: expect.stringContaining('runs on to line 4') }]);
});
