import clsx from 'clsx';
import { Maximize, Minus, Plus, RotateCcw, RotateCw } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { WildfirePicture } from '../../../../api/types.ts';
import { reportError } from '../../../data/report-error.ts';
import { IconButton } from '../../../ui/button.tsx';
import { number } from '../../../ui/format.ts';
import { Callout, Loading } from '../../../ui/states.tsx';
import { Muted } from '../../../ui/text.tsx';
import map from '../map.module.css';
import { usePictureAtCommit } from './expected.ts';
import type { Showing } from './layer.ts';
import styles from './scene.module.css';
import type { FireScene } from './scene.ts';

const HECTARES_PER_CELL = 4;
const TURN = Math.PI / 8;
const ZOOM = 1.3;

interface ViewProps {
  picture: WildfirePicture;
  unit: string | null;
  /** Shown in its place where 3D cannot be. */
  fallback: ReactNode;
}

function hasWebGl(): boolean {
  const context = document.createElement('canvas').getContext('webgl2');
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context !== null;
}

/** three.js is a large library, so only this component's `import()` may bring in the files that use it. */
export function ThreeView({ picture, unit, fallback }: ViewProps): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const [scene, setScene] = useState<FireScene | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const then = usePictureAtCommit();
  const showing = useMemo((): Showing => {
    const expected = then && then.minute < picture.minute ? [...then.fire, ...then.forecastFire] : null;
    return { picture, unit, expected: expected?.filter(([, , at]) => at <= picture.minute) ?? null };
  }, [picture, unit, then]);
  const latest = useEffectEvent(() => showing);

  useEffect(() => {
    if (problem) return;
    if (!hasWebGl()) return setProblem('This browser has no WebGL, which the 3D view needs.');
    let built: FireScene | undefined;
    let isWanted = true;
    import('./scene.ts')
      .then(({ FireScene }) => {
        if (!isWanted || !stage.current) return;
        built = new FireScene(stage.current, latest(), () => setProblem('The browser has stopped the 3D view.'));
        setScene(built);
      })
      .catch((error: unknown) => {
        reportError(error);
        setProblem('The 3D view could not be loaded.');
      });
    return () => {
      isWanted = false;
      built?.dispose();
      setScene(null);
    };
  }, [problem]);
  useEffect(() => scene?.show(showing), [scene, showing]);

  if (problem) {
    return (
      <>
        <Callout banner>{problem} Here is the map instead.</Callout>
        {fallback}
      </>
    );
  }
  return (
    <div className={clsx(styles.view, map.palette)}>
      <div ref={stage} className={styles.stage} />
      {scene ? (
        <div className={styles.buttons}>
          <IconButton label="Turn left" icon={RotateCcw} onClick={() => scene.camera.orbit(-TURN, 1)} />
          <IconButton label="Turn right" icon={RotateCw} onClick={() => scene.camera.orbit(TURN, 1)} />
          <IconButton label="Zoom in" icon={Plus} onClick={() => scene.camera.orbit(0, 1 / ZOOM)} />
          <IconButton label="Zoom out" icon={Minus} onClick={() => scene.camera.orbit(0, ZOOM)} />
          <IconButton label="Show the whole map" icon={Maximize} onClick={() => scene.camera.reset()} />
        </div>
      ) : (
        <div className={styles.waiting}>
          <Loading />
        </div>
      )}
      <Caption {...showing} plannedAt={then?.minute ?? 0} />
    </div>
  );
}

function Caption({ picture, expected, plannedAt }: Showing & { plannedAt: number }): ReactNode {
  const { fire, forecastFire, minute, endMinute } = picture;
  const area = (cells: number): string => `${number(cells * HECTARES_PER_CELL)} hectares`;
  return (
    <div className={styles.caption}>
      <p>
        {expected && <i style={{ color: 'var(--accent)' }} />}
        {area(fire.length)} have burned by minute {minute}.
        {expected && ` The plan of minute ${plannedAt} forecast ${area(expected.length)} by then, inside this fence.`}
      </p>
      {forecastFire.length > 0 && (
        <p>
          <i style={{ color: 'var(--forecast)' }} />
          The forecast for minute {endMinute} is {area(fire.length + forecastFire.length)}, inside this fence.
        </p>
      )}
      <Muted>Drag to turn it. The simulator’s ground is flat, and what stands on it is not to scale.</Muted>
    </div>
  );
}
