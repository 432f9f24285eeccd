import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { FleetScore, Scoreboard } from '../../../../api/types.ts';
import { SETTLED, useRead } from '../../../data/read.ts';
import { incidentPath } from '../../../data/request.ts';
import { useIncident } from '../../../incident/context.ts';
import { number } from '../../../ui/format.ts';
import type { Tone } from '../../../ui/tone.ts';
import { stopwatch } from '../words.ts';

/** The least time between two requests, since each may run a whole day again. */
const REST_MS = 400;

/** Follows the slider with one request in flight at most, and skips the entries that pass meanwhile. */
export function useScoreboard(): UseQueryResult<Scoreboard> {
  const { id, seq } = useIncident().state;
  const [asked, setAsked] = useState(seq);
  const [rested, setRested] = useState(false);
  const query = useRead<Scoreboard>(incidentPath(id, '/scoreboard'), { seq: asked }, SETTLED);
  useEffect(() => {
    if (rested || query.isFetching) return;
    const timer = setTimeout(() => setRested(true), REST_MS);
    return () => clearTimeout(timer);
  }, [rested, query.isFetching]);
  if (rested && asked !== seq) {
    setAsked(seq);
    setRested(false);
  }
  return query;
}

interface Measure {
  label: string;
  /** Null for one that only gives context. */
  better: 'lower' | 'higher' | null;
  of(score: FleetScore): number | null;
  show?(value: number, score: FleetScore): string;
}

const fated =
  (fate: FleetScore['calls'][number]['fate']): Measure['of'] =>
  ({ calls }) =>
    calls.filter((call) => call.fate === fate).length;

export const HEADLINES: Measure[] = [
  { label: 'Calls closed unserved', better: 'lower', of: fated('abandoned') },
  { label: 'Mean wait', better: 'lower', of: ({ outcome }) => outcome.meanWaitSeconds, show: stopwatch },
  {
    label: 'Hacks caught',
    better: 'higher',
    of: ({ outcome }) => outcome.hacksDetected,
    show: (caught, { outcome }) => `${caught} of ${outcome.hacks}`,
  },
  { label: 'Honest units that lost trust', better: 'lower', of: ({ outcome }) => outcome.honestPenalised },
];

export const DETAILS: Measure[] = [
  { label: 'Real calls served', better: null, of: fated('served') },
  { label: 'Real calls still open', better: null, of: fated('open') },
  { label: 'False calls', better: null, of: ({ outcome }) => outcome.falseCalls },
  {
    label: 'Mean response, where a unit came',
    better: 'lower',
    of: ({ outcome }) => outcome.meanResponseSeconds,
    show: stopwatch,
  },
  {
    label: 'Mean time to catch a hack',
    better: null,
    of: ({ outcome }) => outcome.meanDetectionSeconds,
    show: stopwatch,
  },
  { label: 'Units removed from duty', better: null, of: ({ outcome }) => outcome.unitsRemoved },
  { label: 'Claims checked by a fixed sensor', better: 'lower', of: ({ outcome }) => outcome.sensorChecks },
];

export function shown({ of, show = number }: Measure, score: FleetScore): string {
  const value = of(score);
  return value === null ? '–' : show(value, score);
}

/** How the fleet stands against the dispatcher. Null where they are level or cannot be compared. */
export function verdictOf({ of, better }: Measure, board: Scoreboard): { word: string; tone: Tone } | null {
  const [fleet, dispatcher] = [of(board.fleet), of(board.dispatcher)];
  if (better === null || fleet === null || dispatcher === null || fleet === dispatcher) return null;
  return fleet < dispatcher === (better === 'lower')
    ? { word: 'Better', tone: 'good' }
    : { word: 'Worse', tone: 'bad' };
}
