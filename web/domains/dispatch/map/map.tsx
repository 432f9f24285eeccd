import clsx from 'clsx';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useRef } from 'react';
import type { DispatchPicture } from '../../../../api/types.ts';
import { IconButton } from '../../../ui/button.tsx';
import { usePickedUnit } from '../picked.ts';
import { boundsOf, type Lens, type Point, roundMetres } from './geometry.ts';
import { Ground } from './ground.tsx';
import { layOut } from './layout.ts';
import { useLens } from './lens.ts';
import { Dispute, Trails } from './lines.tsx';
import styles from './map.module.css';
import { CallMark, UnitMark } from './marks.tsx';

const STEP = { zoom: 1.8, pixels: 80 };

interface MapProps {
  picture: DispatchPicture;
  /** Called with the place of a click that hit no mark. */
  onPlace: ((at: Point) => void) | undefined;
}

export function StreetMap({ picture, onPlace }: MapProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [lens, { zoomBy, panBy, reset }] = useLens(
    frame,
    useMemo(() => boundsOf(picture), [picture]),
  );
  const keys: Record<string, () => void> = {
    '+': () => zoomBy(STEP.zoom),
    '=': () => zoomBy(STEP.zoom),
    '-': () => zoomBy(1 / STEP.zoom),
    ArrowLeft: () => panBy(-STEP.pixels, 0),
    ArrowRight: () => panBy(STEP.pixels, 0),
    ArrowUp: () => panBy(0, -STEP.pixels),
    ArrowDown: () => panBy(0, STEP.pixels),
  };
  const steer = (event: KeyboardEvent): void => {
    const act = keys[event.key];
    // With nowhere to pan, the arrows stay the page's.
    if (!act || event.ctrlKey || event.metaKey || (lens?.zoom === 1 && event.key.startsWith('Arrow'))) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  const place = ({ clientX, clientY, currentTarget, target }: MouseEvent): void => {
    const box = currentTarget.getBoundingClientRect();
    if (lens && !(target as Element).closest('[data-unit], [data-call]'))
      onPlace?.(lens.toWorld({ x: clientX - box.x, y: clientY - box.y }));
  };
  return (
    <div className={clsx(styles.map, styles.palette)}>
      <div
        ref={frame}
        className={styles.frame}
        role="application"
        aria-label="Map of units and calls. Plus and minus zoom, and the arrows pan."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard pans and zooms it
        tabIndex={0}
        data-places={onPlace !== undefined}
        onKeyDown={steer}
        onClick={place}
      >
        {lens && <Drawing picture={picture} lens={lens} />}
      </div>
      <div className={styles.zoom}>
        <IconButton label="Zoom in" icon={Plus} onClick={() => zoomBy(STEP.zoom)} />
        <IconButton label="Zoom out" icon={Minus} onClick={() => zoomBy(1 / STEP.zoom)} />
        <IconButton label="Show the whole map" icon={Maximize} onClick={reset} />
      </div>
      {lens && <ScaleBar lens={lens} />}
    </div>
  );
}

/** The lists beside the map say all of this in words, and take the keyboard. */
function Drawing({ picture, lens }: { picture: DispatchPicture; lens: Lens }): ReactNode {
  const [picked, toggle] = usePickedUnit();
  const { calls, units, disputes } = layOut(picture, lens, picked);
  return (
    <svg width={lens.width} height={lens.height} aria-hidden>
      <Ground picture={picture} lens={lens} />
      <Trails picture={picture} lens={lens} units={units} picked={picked} />
      {disputes.map((spot) => (
        <Dispute key={spot.by} spot={spot} />
      ))}
      {units.map((spot) => (
        <UnitMark key={spot.unit.id} spot={spot} picked={spot.unit.id === picked} onPick={toggle} />
      ))}
      {calls.map((spot) => (
        <CallMark key={spot.call.id} spot={spot} />
      ))}
    </svg>
  );
}

function ScaleBar({ lens }: { lens: Lens }): ReactNode {
  const metres = roundMetres(lens, 110);
  return (
    <div className={styles.scale} style={{ width: metres * lens.pixelsPerMetre }}>
      {metres < 1_000 ? `${metres} m` : `${metres / 1_000} km`}
    </div>
  );
}
