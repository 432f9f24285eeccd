import { MoveDown } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { WildfirePicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { Button } from '../../ui/button.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import type { WorldProps } from '../view.ts';
import { COMPASS } from './geometry.ts';
import { Legend } from './legend.tsx';
import { FireMap } from './map.tsx';
import { ThreeView } from './three/view.tsx';
import styles from './world.module.css';

const MODES = ['overlaid', 'beside', '3d'] as const;
const TABS = [
  { value: 'overlaid', label: 'Overlaid' },
  { value: 'beside', label: 'Side by side' },
  { value: '3d', label: '3D' },
];

export function WildfireWorld(props: WorldProps): ReactNode {
  const picture = props.picture as WildfirePicture;
  const [mode, setMode] = useQueryState('map', parseAsStringLiteral(MODES).withDefault('overlaid'));
  const [unit, setUnit] = useState<string | null>(null);
  const { minute, endMinute, wind } = picture;
  const overlaid = <FireMap picture={picture} forecast unit={unit} label="Map of the fire, realised and forecast" />;
  const actions = (
    <>
      <Wind wind={wind} />
      <Tabs
        label="Forecast and realised"
        tabs={TABS}
        value={mode}
        onChange={(value) => setMode(value as typeof mode)}
      />
    </>
  );
  return (
    <Panel flush title="Map" hint={`minute ${minute} of ${endMinute}`} actions={actions}>
      {mode === 'overlaid' && overlaid}
      {mode === '3d' && <ThreeView picture={picture} unit={unit} fallback={overlaid} />}
      {mode === 'beside' && (
        <div className={styles.pair}>
          <figure>
            <figcaption>What has happened by minute {minute}</figcaption>
            <FireMap picture={picture} forecast={false} unit={unit} label="Map of the realised fire" />
          </figure>
          <figure>
            <figcaption>Forecast for minute {endMinute}</figcaption>
            <FireMap picture={picture} forecast unit={unit} label="Map of the forecast" />
          </figure>
        </div>
      )}
      <Legend picture={picture} unit={unit} onUnit={setUnit} clickable={mode !== '3d'} />
    </Panel>
  );
}

function Wind({ wind }: Pick<WildfirePicture, 'wind'>): ReactNode {
  const { operates, report } = useIncident();
  const reading = (
    <span className={styles.wind}>
      <MoveDown style={{ rotate: `${45 * COMPASS.indexOf(wind.from)}deg` }} />
      Wind from the {wind.from}, {wind.kph} km/h
    </span>
  );
  if (!operates) return reading;
  return (
    <Button variant="quiet" title="Report a wind shift" onClick={() => report({ kind: 'wind-shift', wind })}>
      {reading}
    </Button>
  );
}
