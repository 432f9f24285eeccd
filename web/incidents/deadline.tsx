import { type ReactNode, useEffect, useState } from 'react';
import { moment } from '../ui/format.ts';

/** Such as "4:07" or "1:00:00". */
function onTheClock(seconds: number): string {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (parts[0] ? parts : parts.slice(1)).map((part, at) => String(part).padStart(at === 0 ? 1 : 2, '0')).join(':');
}

/** The time that is left to answer, counting down by the browser's clock. */
export function TimeLeft({ until }: { until: string }): ReactNode {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 1_000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((Date.parse(until) - nowMs) / 1_000);
  return (
    <span role="timer" title={`Until ${moment(until)}`}>
      {seconds > 0 ? `${onTheClock(seconds)} left` : 'Time is up'}
    </span>
  );
}
