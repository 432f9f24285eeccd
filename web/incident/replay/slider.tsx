import clsx from 'clsx';
import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { EntryPage, EntryType } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { clock, moment, number } from '../../ui/format.ts';
import { type Tone, toned } from '../../ui/tone.ts';
import { useIncident } from '../context.ts';
import { type Followed, LANDMARKS } from '../follow.ts';
import { useView } from '../view.tsx';
import styles from './slider.module.css';

const TICK_MS = 400;
/** Entries a tick. */
const SPEEDS = [1, 4, 16, 128];
const MARK_TONES: Partial<Record<EntryType, Tone>> = { 'plan.committed': 'good', 'escalation.raised': 'bad' };

export function Slider({ followed }: { followed: Followed }): ReactNode {
  const { state, live, lastSeq } = useIncident();
  const [view, setView] = useView();
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const seq = Math.max(1, Math.min(view.seq ?? lastSeq, lastSeq));

  const go = (to: number): void => {
    if (to >= lastSeq) setPlaying(false);
    void setView({ seq: to >= lastSeq ? null : Math.max(1, to), entry: null, plan: null });
  };
  // It waits for each state to arrive, so that a slow server slows the playing and no entry goes unseen.
  const tick = useEffectEvent(() => state.seq === seq && go(seq + speed));
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(() => tick(), TICK_MS);
    return () => clearInterval(timer);
  }, [playing]);
  const toggle = (): void => {
    if (live && !playing) go(1);
    setPlaying(!playing);
  };

  return (
    <section className={clsx(styles.bar, !live && styles.past)} aria-label="Replay">
      <IconButton label={playing ? 'Stop playing' : 'Play the record'} icon={playing ? Pause : Play} onClick={toggle} />
      <Button variant="quiet" title="Playing speed" onClick={() => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1)}>
        {speed}×
      </Button>
      <IconButton label="One entry back" icon={ChevronLeft} onClick={() => go(seq - 1)} />
      <IconButton label="One entry on" icon={ChevronRight} onClick={() => go(seq + 1)} />
      <div className={styles.track}>
        <Marks upTo={followed.landmarkSeq} />
        <input
          type="range"
          aria-label="Entry of the record"
          title="Drag to see an earlier entry of the record. Amber marks new evidence, green a plan, and red a question to a person."
          min={1}
          max={lastSeq}
          value={seq}
          onChange={(event) => go(event.target.valueAsNumber)}
        />
      </div>
      <span className={styles.place} title={moment(state.at)}>
        Entry {number(state.seq)} of {number(lastSeq)}
        <span> · {clock(state.at)}</span>
      </span>
      <span className={styles.end}>
        {live ? <Liveness connected={followed.connected} /> : <Button onClick={() => go(lastSeq)}>Back to now</Button>}
      </span>
    </section>
  );
}

function Liveness({ connected }: { connected: boolean }): ReactNode {
  if (useIncident().state.status === 'closed') return <Badge>End of record</Badge>;
  return connected ? <Badge tone="good">Live</Badge> : <Badge tone="warn">Reconnecting</Badge>;
}

function Marks({ upTo }: { upTo: number }): ReactNode {
  const { state, lastSeq } = useIncident();
  const query = { type: LANDMARKS.join(), before: upTo + 1, order: 'desc', limit: 60 };
  const marks = useRead<EntryPage>(incidentPath(state.id, '/entries'), query, SETTLED);
  return (
    <div className={styles.marks} aria-hidden>
      {marks.data?.entries.map(({ seq, type }) => (
        <i
          key={seq}
          className={toned(MARK_TONES[type] ?? 'warn')}
          style={{ left: `${(100 * (seq - 1)) / (lastSeq - 1)}%` }}
        />
      ))}
    </div>
  );
}
