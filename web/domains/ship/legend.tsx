import { Cctv, Droplets, Fan, Flame, Users, Wind, ZapOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge.tsx';
import { capital } from '../../ui/format.ts';
import { Muted } from '../../ui/text.tsx';
import { seriesTone } from '../../ui/tone.ts';
import type { PlanProps } from './deck-plan.tsx';
import styles from './ship.module.css';

const PUMPS = {
  running: ['good', 'running'],
  'no-power': ['bad', 'has no power'],
  disabled: ['bad', 'is out of action'],
} as const;

const KEYS: [label: string, mark: ReactNode][] = [
  ['Water, in tonnes (t)', <i key="water" style={{ background: 'var(--water)' }} />],
  ['Leak', <Droplets key="leak" className={styles.leak} />],
  ['Fire', <Flame key="fire" className={styles.flame} />],
  ['Smoke', <i key="smoke" style={{ background: 'var(--smoke)' }} />],
  ['People', <Users key="people" />],
  ['Camera', <Cctv key="camera" />],
  ['Vent', <Wind key="vent" />],
  ['Watertight door', <i key="open" className={styles.slim} style={{ border: '1.5px solid var(--text)' }} />],
  ['Closed', <i key="closed" className={styles.slim} style={{ background: 'var(--text)' }} />],
  ['Jammed', <i key="jammed" style={{ background: 'var(--bad)' }} />],
  ['Report in doubt', <i key="doubt" style={{ border: '1.5px dashed var(--warn)' }} />],
];

export function Legend({ picture, moment }: PlanProps): ReactNode {
  return (
    <div className={styles.legend}>
      <ul aria-label="Teams">
        {moment.teams.map(({ doing, inService }, index) => {
          const id = picture.teams[index] ?? '';
          return (
            <li key={id} style={seriesTone(index)}>
              <b aria-hidden>{id.charAt(0).toUpperCase()}</b>
              {capital(id)}
              <Muted>{inService ? (doing ?? 'standing by') : 'out of service'}</Muted>
            </li>
          );
        })}
      </ul>
      <ul aria-label="Pumps and power">
        {picture.pumps.map(({ id }, index) => {
          const [tone, words] = PUMPS[moment.pumps[index] ?? 'running'];
          return (
            <li key={id}>
              <Badge tone={tone} icon={Fan}>
                {id} {words}
              </Badge>
            </li>
          );
        })}
        {picture.circuits
          .filter((_id, index) => moment.circuitsOff[index])
          .map((id) => (
            <li key={id}>
              <Badge tone="warn" icon={ZapOff}>
                The {id} circuit is isolated
              </Badge>
            </li>
          ))}
      </ul>
      <ul className={styles.keys} aria-label="Key">
        {KEYS.map(([label, mark]) => (
          <li key={label}>
            {mark}
            {label}
          </li>
        ))}
      </ul>
    </div>
  );
}
