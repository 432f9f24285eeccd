import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { WildfireScenario } from '../domains/wildfire/scenario.ts';
import { packagePath } from '../files/package-path.ts';
import { loadScenario } from '../service/scenario/load.ts';
import { judge, note } from './rig/figures.ts';

// The built command's peak memory on generated VIIRS files of 63 MiB: one of the whole world, and one in which every
// detection lies on the map and so has to be kept.

const FILE_BYTES = 63 * 1024 * 1024;
const TARGET_MB = 300;
const HEADER =
  'latitude,longitude,bright_ti4,scan,track,acq_date,acq_time,satellite,confidence,version,bright_ti5,frp,daynight\n';
const ROWS_PER_PASS = 2_000;
const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

type Bounds = NonNullable<WildfireScenario['bounds']>;
const MAP = ((await loadScenario('wildfire/normal')).scenario as WildfireScenario).bounds as Bounds;
const WORLD = { west: -170, south: -55, east: 170, north: 70 };

/** Gives the number of rows. Irrational steps spread them evenly over their bounds. */
function writeDetections(file: string, bytes: number, boundsOf: (row: number) => Bounds): number {
  const descriptor = openSync(file, 'w');
  let rows = 0;
  for (let written = writeSync(descriptor, HEADER), pass = 0; written < bytes; pass += 1) {
    const [date, time = ''] = new Date(Date.UTC(2025, 7, 1, 0, 23 * pass)).toISOString().split('T');
    const lines = Array.from({ length: ROWS_PER_PASS }, () => {
      const { west, south, east, north } = boundsOf(++rows);
      const within = (from: number, to: number, step: number): string =>
        (from + (to - from) * (0.01 + 0.98 * ((rows * step) % 1))).toFixed(5);
      const place = `${within(south, north, Math.SQRT2)},${within(west, east, Math.PI)}`;
      return `${place},297.79,0.52,0.41,${date},${time.slice(0, 5).replace(':', '')},N,nominal,2.0NRT,272.6,1.39,N\n`;
    });
    written += writeSync(descriptor, lines.join(''));
  }
  closeSync(descriptor);
  return rows;
}

function measure(bytes: number, boundsOf: (row: number) => Bounds): { peakMb: number; finding: string } {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'));
  try {
    const [file, out] = [join(folder, 'viirs.csv'), join(folder, 'ignitions.json')];
    const rows = writeDetections(file, bytes, boundsOf);
    const startedAt = performance.now();
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['--import', PRINT_PEAK, packagePath('dist', 'cli', 'main.js'), 'import', 'firms', file, '--out', out],
      { env: { PATH: process.env.PATH, MUSTER_DATA: folder }, encoding: 'utf8' },
    );
    const seconds = (performance.now() - startedAt) / 1000;
    const inside = / (\d+) of \d+\./.exec(stderr)?.[1];
    if (status !== 0 || !inside || JSON.parse(readFileSync(out, 'utf8')).length === 0)
      throw new Error(stderr.slice(-500));
    const peakMb = (Number(stdout) * 1024) / 1e6;
    return {
      peakMb,
      finding: `${peakMb.toFixed(0)} MB and ${seconds.toFixed(1)} s for ${rows} rows, ${inside} on the map`,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const mostlyElsewhere = (row: number): Bounds => (row % 1_000 === 999 ? MAP : WORLD);
note(`A file of one pass: ${measure(HEADER.length + 1, mostlyElsewhere).finding}`);
for (const boundsOf of [mostlyElsewhere, (): Bounds => MAP]) {
  const { peakMb, finding } = measure(FILE_BYTES, boundsOf);
  judge(peakMb <= TARGET_MB, `A file of 63 MiB: ${finding} (target: ${TARGET_MB} MB)`);
}
