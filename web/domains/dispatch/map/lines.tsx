import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { DispatchPicture } from '../../../../api/types.ts';
import { distance, type Lens, pathOf, placed } from './geometry.ts';
import type { DisputeSpot, UnitSpot } from './layout.ts';
import styles from './map.module.css';

interface TrailsProps {
  lens: Lens;
  picked: string | null;
  picture: DispatchPicture;
  units: UnitSpot[];
}

/** What ties each unit to other places: its route, an order on the table, where it claims to be, and its district. */
export function Trails({ picture, units, lens, picked }: TrailsProps): ReactNode {
  return units.map(({ unit: { id, kind, base, route, claimedAt, doing }, at, truly }) => {
    const way = pathOf([route.map(lens.toScreen)]);
    const order = picture.orders.find(({ unit }) => unit === id);
    const goal = picture.calls.find((call) => call.id === order?.call);
    const claimed = claimedAt && lens.toScreen(claimedAt);
    const centre = lens.toScreen(base);
    return (
      <g key={id} className={styles[kind]}>
        {id === picked && (
          <circle
            className={styles.district}
            cx={centre.x}
            cy={centre.y}
            r={picture.districtMetres * lens.pixelsPerMetre}
          />
        )}
        {route.length > 0 && (
          <g data-route={id}>
            <path className={styles.halo} d={way} />
            <path className={clsx(styles.route, doing === 'carrying' && styles.carrying)} d={way} />
          </g>
        )}
        {goal && <path className={styles.order} d={pathOf([[at, lens.toScreen(goal.at)]])} />}
        {distance(at, truly) > 0 && <path className={styles.tether} d={pathOf([[truly, at]])} />}
        {claimed && (
          <g className={styles.claim}>
            <path d={pathOf([[at, claimed]])} />
            <g transform={placed(claimed)}>
              <circle r={9} />
              <text y={21}>{id} claims</text>
            </g>
          </g>
        )}
      </g>
    );
  });
}

export function Dispute({ spot: { by, against, arc, top } }: { spot: DisputeSpot }): ReactNode {
  const [from, pull, to] = arc.map(({ x, y }) => `${x} ${y}`);
  return (
    <g className={styles.dispute} data-dispute={against}>
      <title>{`${by} disputes a claim of ${against}`}</title>
      <path d={`M${from}Q${pull} ${to}`} />
      <g transform={placed(top)}>
        <DisputeSign />
      </g>
    </g>
  );
}

export function DisputeSign(): ReactNode {
  return (
    <g className={styles.unequal}>
      <circle r={8} />
      <path d="M-4 -1.7h8M-4 1.7h8M2 -4.5l-4 9" />
    </g>
  );
}
