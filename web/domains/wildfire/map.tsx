import clsx from 'clsx';
import { type MouseEvent, type ReactNode, useState } from 'react';
import type { Spot, WildfirePicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { scaleOf } from './geometry.ts';
import { Fire, FireLines, Fuel } from './ground.tsx';
import styles from './map.module.css';
import { Places, Units } from './marks.tsx';
import { Roads, Routes } from './roads.tsx';

interface MapProps {
  picture: WildfirePicture;
  /** Whether to add what is forecast to what has happened. */
  forecast: boolean;
  /** The unit whose route stands out. */
  unit: string | null;
  label: string;
}

export function FireMap({ picture, forecast, unit, label }: MapProps): ReactNode {
  const scale = scaleOf(picture);
  return (
    <div className={clsx(styles.frame, styles.palette)}>
      {/* biome-ignore lint/a11y/useSemanticElements: an image role would hide the roads, which are buttons */}
      <svg viewBox={`0 0 ${scale.width} ${scale.height}`} role="group" aria-label={label}>
        <g transform={`scale(${scale.cell})`} shapeRendering="crispEdges">
          <Fuel fuel={picture.fuel} />
          <Fire picture={picture} forecast={forecast} />
          <FireLines picture={picture} forecast={forecast} />
          <CellPicker picture={picture} />
        </g>
        <Roads picture={picture} scale={scale} />
        {forecast && <Routes picture={picture} scale={scale} unit={unit} />}
        <Places picture={picture} scale={scale} />
        <Units picture={picture} scale={scale} />
      </svg>
    </div>
  );
}

function CellPicker({ picture: { width, height } }: { picture: WildfirePicture }): ReactNode {
  const { operates, report } = useIncident();
  const [over, setOver] = useState<Spot | null>(null);
  if (!operates) return null;
  const cellAt = ({ clientX, clientY, currentTarget }: MouseEvent): Spot => {
    const box = currentTarget.getBoundingClientRect();
    const along = (share: number, cells: number): number => Math.max(0, Math.min(cells - 1, Math.floor(share * cells)));
    return { x: along((clientX - box.x) / box.width, width), y: along((clientY - box.y) / box.height, height) };
  };
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for the pointer; the form takes typed cells */}
      <rect
        className={styles.picker}
        width={width}
        height={height}
        onPointerMove={(event) => setOver(cellAt(event))}
        onPointerLeave={() => setOver(null)}
        onClick={(event) => report({ kind: 'ignition', cells: [cellAt(event)] })}
      />
      {over && <rect className={styles.over} {...over} width={1} height={1} />}
    </>
  );
}
