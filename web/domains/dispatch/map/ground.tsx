import { type ReactNode, useId, useMemo } from 'react';
import type { DispatchPicture } from '../../../../api/types.ts';
import { distance, halfway, type Lens, type Point, pathOf, placed, roundMetres } from './geometry.ts';
import styles from './map.module.css';

interface GroundProps {
  picture: DispatchPicture;
  lens: Lens;
}

/** A one-way street gets its arrow once a stretch of it is this long on the screen. */
const ARROW_PIXELS = 34;

export function Ground({ picture, lens }: GroundProps): ReactNode {
  const { streets, past, hospitals } = picture;
  return (
    <>
      {streets.length > 0 ? <Streets picture={picture} lens={lens} /> : <Grid lens={lens} />}
      <path className={styles.past} d={pathOf(past.map(lens.toScreen).map((at) => [at, at]))} />
      {hospitals.map((at) => (
        <g key={`${at.x} ${at.y}`} transform={placed(lens.toScreen(at))}>
          <title>Hospital</title>
          <Hospital />
        </g>
      ))}
    </>
  );
}

export function Hospital(): ReactNode {
  return (
    <g className={styles.hospital}>
      <rect x={-8} y={-8} width={16} height={16} rx={4} />
      <path d="M-3 -4v8M3 -4v8M-3 0h6" />
    </g>
  );
}

/** Drawn once in metres, so that a large map pans without being worked out again. */
function Streets({ picture: { streets }, lens }: GroundProps): ReactNode {
  const [minor, main] = useMemo(
    () => [false, true].map((fast) => pathOf(streets.filter((street) => street.fast === fast).map(({ line }) => line))),
    [streets],
  );
  const { pixelsPerMetre: scale } = lens;
  const width = Math.min(9, Math.max(1.6, scale * 22));
  const layers = [
    [styles.kerb, minor, width + 1.5],
    [styles.street, minor, width],
    [styles.mainKerb, main, width * 1.5 + 3],
    [styles.main, main, width * 1.5 + 1.5],
  ] as const;
  const arrows = streets
    .filter(({ oneWay }) => oneWay)
    .flatMap(({ line }) => line.slice(1).map((to, index) => [line[index] ?? to, to] as const))
    .filter(([from, to]) => distance(from, to) * scale >= ARROW_PIXELS)
    .map(([from, to]) => arrowOf(lens.toScreen(from), lens.toScreen(to)));
  return (
    <>
      <g transform={`${placed(lens.toScreen({ x: 0, y: 0 }))} scale(${scale} ${-scale})`}>
        {[...layers.entries()].map(([order, [className, d, pixels]]) => (
          <path key={order} className={className} d={d} strokeWidth={pixels / scale} />
        ))}
      </g>
      <path className={styles.arrows} d={pathOf(arrows)} />
    </>
  );
}

function arrowOf(from: Point, to: Point): Point[] {
  const { x, y } = halfway(from, to);
  const length = distance(from, to) / 2.2;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  return [
    { x: x - dx - dy, y: y - dy + dx },
    { x: x + dx, y: y + dy },
    { x: x - dx + dy, y: y - dy - dx },
  ];
}

/** Without streets, squares as wide as the scale bar give a sense of distance. */
function Grid({ lens }: { lens: Lens }): ReactNode {
  const id = useId();
  const side = roundMetres(lens, 110) * lens.pixelsPerMetre;
  return (
    <>
      <pattern id={id} patternUnits="userSpaceOnUse" width={side} height={side} {...lens.toScreen({ x: 0, y: 0 })}>
        <path className={styles.grid} d={`M0.5 ${side}V0.5H${side}`} />
      </pattern>
      <rect width="100%" height="100%" fill={`url(#${id})`} />
    </>
  );
}
