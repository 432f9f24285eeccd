import { FastForward, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AdvanceBody, ClockBody, IncidentState } from '../../../api/types.ts';
import { incidentPath } from '../../data/request.ts';
import { useCan } from '../../data/session.ts';
import { useWrite } from '../../data/write.ts';
import { Button } from '../../ui/button.tsx';
import { Select } from '../../ui/field.tsx';
import { elapsed, number } from '../../ui/format.ts';
import { Spacer } from '../../ui/layout.tsx';
import { Muted } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { useIncident } from '../context.ts';
import styles from './clock-bar.module.css';
import { speedChoices } from './speeds.ts';

const FIRST_SPEED = 15;
const ADVANCE_MINUTES = [1, 10];

/** Simulated time, why it stands still if it does, and its controls. A world with no time has none. */
export function ClockBar(): ReactNode {
  const { state } = useIncident();
  const mayOperate = useCan('operate');
  const { timeSeconds, endSeconds, speed, status } = state;
  if (endSeconds === 0 && speed === null) return null;
  return (
    <section className={styles.bar} aria-label="Clock">
      <span>
        <Muted>Simulated time</Muted> <time className={styles.time}>{elapsed(timeSeconds)}</time>
        {endSeconds > timeSeconds && <Muted> of {elapsed(endSeconds)}</Muted>}
      </span>
      <Muted>{describeClock(state)}</Muted>
      <Spacer />
      {mayOperate && status !== 'closed' && <ClockControls />}
    </section>
  );
}

function describeClock({ status, speed, paused, escalations, timeSeconds, endSeconds }: IncidentState): string {
  if (status === 'closed') return '';
  if (paused) return 'It stands still while the incident is paused.';
  if (status === 'negotiating') return 'It stands still during a round.';
  if (escalations.some(({ subject }) => subject === null)) return 'It stands still until a person decides.';
  if (timeSeconds >= endSeconds) return 'Nothing more is under way.';
  if (speed === null) return 'It jumps to the next evidence.';
  return speed > 0 ? `It runs at ${number(speed)}× real time.` : 'The clock is stopped.';
}

function ClockControls(): ReactNode {
  const { state, operates } = useIncident();
  const [chosen, setChosen] = useState(state.speed || FIRST_SPEED);
  const onError = ({ message }: Error): void => toast('bad', 'Could not change the clock', message);
  const set = useWrite<ClockBody>(incidentPath(state.id, '/clock'), { onError });
  const advance = useWrite<AdvanceBody>(incidentPath(state.id, '/advance'), { onError });
  const runs = Boolean(state.speed);
  const speed = state.speed || chosen;
  const choose = (value: string): void => {
    setChosen(Number(value));
    if (runs) set.mutate({ speed: Number(value) });
  };
  const toggle = (): void => {
    setChosen(speed);
    set.mutate({ speed: runs ? 0 : speed });
  };
  return (
    <>
      <Button icon={runs ? Pause : Play} disabled={!operates} busy={set.isPending} onClick={toggle}>
        {runs ? 'Stop the clock' : 'Run the clock'}
      </Button>
      <Select
        aria-label="Speed of the clock"
        disabled={!operates}
        choices={speedChoices(speed)}
        value={String(speed)}
        onChange={choose}
      />
      {ADVANCE_MINUTES.map((minutes) => (
        <Button
          key={minutes}
          icon={FastForward}
          aria-label={`Advance ${minutes} min`}
          disabled={!operates}
          onClick={() => advance.mutate({ seconds: 60 * minutes })}
        >
          {minutes} min
        </Button>
      ))}
    </>
  );
}
