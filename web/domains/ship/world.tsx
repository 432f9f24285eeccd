import { type ReactNode, useState } from 'react';
import type { ShipPicture } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { Panel } from '../../ui/layout.tsx';
import type { WorldProps } from '../view.ts';
import { DeckPlan } from './deck-plan.tsx';
import { Legend } from './legend.tsx';
import styles from './ship.module.css';

export function ShipWorld(props: WorldProps): ReactNode {
  const picture = props.picture as ShipPicture;
  const { now, forecast } = picture;
  const [wanted, setWanted] = useState(0);
  const ahead = Math.min(wanted, forecast.length);
  const moment = forecast[ahead - 1] ?? now;
  const slider = forecast.length > 0 && (
    <label className={styles.ahead}>
      Look ahead
      <input
        type="range"
        min={0}
        max={forecast.length}
        value={ahead}
        aria-valuetext={`minute ${moment.minute}`}
        onChange={({ target }) => setWanted(target.valueAsNumber)}
      />
    </label>
  );
  const hint =
    ahead > 0 ? (
      <Badge tone="accent">Forecast for minute {moment.minute}</Badge>
    ) : (
      `as it really is at minute ${now.minute}`
    );
  return (
    <Panel flush title="Deck plan" hint={hint} actions={slider}>
      <div className={styles.palette}>
        <DeckPlan picture={picture} moment={moment} />
        <Legend picture={picture} moment={moment} />
      </div>
    </Panel>
  );
}

export function ShipStill(props: WorldProps): ReactNode {
  const picture = props.picture as ShipPicture;
  return (
    <div className={styles.palette}>
      <DeckPlan picture={picture} moment={picture.now} />
    </div>
  );
}
