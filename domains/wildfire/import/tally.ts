import { Refusal } from '../../../protocol/refusal.ts';
import { ImportError, type Skipped } from '../../kit/import/table.ts';
import type { TimeCell } from '../../kit/import/times.ts';
import { type Bounds, BusiestBounds, cellFinder, isInside } from '../detections.ts';
import type { Detection } from './detection-rows.ts';
import { type Pass, type PassOptions, passesOf, type Sighting } from './passes.ts';

const KEPT = {
  skippedListed: 1_000,
  /** The different times inside the bounds. Satellites pass over a place some thousands of times a year. */
  times: 100_000,
  /** The different dates outside the bounds that are kept, to show the order of day and month. */
  dates: 10_000,
} as const;

/** What is kept of a file as it streams past: two numbers for a detection on the map, and only counts of the others. */
export class Tally {
  outside = 0;
  doubtful = 0;
  skippedInAll = 0;
  readonly skipped: Skipped[] = [];
  readonly sightings = new Map<string, Sighting>();
  readonly busiest: BusiestBounds;
  readonly #dates = new Map<string, TimeCell>();
  readonly #file: string;
  readonly #bounds: Bounds;
  readonly #cellUnder: (place: Detection) => number;

  constructor(file: string, map: string, bounds: Bounds) {
    this.#file = file;
    this.#bounds = bounds;
    this.#cellUnder = cellFinder(map, bounds);
    this.busiest = new BusiestBounds(bounds);
  }

  readonly skip = (row: Skipped): void => {
    this.skippedInAll += 1;
    if (this.skipped.length < KEPT.skippedListed) this.skipped.push(row);
  };

  readonly take = (detection: Detection): void => {
    const { line, date = '', isSureEnough } = detection;
    const isOnMap = isSureEnough && isInside(this.#bounds, detection);
    if (!this.#dates.has(date) && (isOnMap || this.#dates.size < KEPT.dates))
      this.#dates.set(date, { line, cell: date });
    if (isOnMap) this.#keep(detection);
    else if (!isSureEnough) this.doubtful += 1;
    else {
      this.outside += 1;
      if (this.sightings.size === 0) this.busiest.add(detection);
    }
  };

  #keep(detection: Detection): void {
    const { line, date, time } = detection;
    const key = `${date}\n${time}`;
    const sighting = this.sightings.get(key) ?? { date, time, lines: [], cells: [] };
    sighting.lines.push(line);
    sighting.cells.push(this.#cellUnder(detection));
    if (this.sightings.set(key, sighting).size <= KEPT.times) return;
    const problem = `has more than ${KEPT.times} different times inside the bounds. Download a shorter period.`;
    throw new Refusal('invalid', `${this.#file}:${line}: ${problem}`);
  }

  passes(options: PassOptions): Pass[] {
    try {
      return passesOf([...this.sightings.values()], [...this.#dates.values()], options, this.skip);
    } catch (error) {
      if (error instanceof ImportError)
        throw new Refusal('invalid', `${this.#file}:${error.line ?? 1}: ${error.message}`);
      throw error;
    }
  }
}
