import type { ReactNode } from 'react';
import type { ShipMoment, ShipPicture } from '../../../api/types.ts';
import { Doors, Teams, Vents } from './fittings.tsx';
import { Drawing, PLATE, ripple } from './geometry.ts';
import { Room } from './room.tsx';
import styles from './ship.module.css';

export interface PlanProps {
  picture: ShipPicture;
  moment: ShipMoment;
}

export function DeckPlan({ picture, moment }: PlanProps): ReactNode {
  const drawing = new Drawing(picture);
  const parts = { picture, moment, drawing };
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing cannot be a fieldset
    <svg
      className={styles.plan}
      viewBox={`0 0 ${drawing.width} ${drawing.height}`}
      role="group"
      aria-label="Side view of the ship"
    >
      <defs>
        <radialGradient id="ship-fire" cx="0.5" cy="0.85" r="0.75">
          <stop offset="0" stopColor="var(--fire-glow)" />
          <stop offset="1" stopColor="var(--fire)" stopOpacity="0.15" />
        </radialGradient>
        <linearGradient id="ship-smoke" x2="0" y2="1">
          <stop offset="0" stopColor="var(--smoke)" />
          <stop offset="1" stopColor="var(--smoke)" stopOpacity="0" />
        </linearGradient>
      </defs>
      <Hull drawing={drawing} />
      {picture.compartments.map(({ id }, index) => (
        <Room key={id} index={index} {...parts} />
      ))}
      <Vents {...parts} />
      <Doors {...parts} />
      <Teams {...parts} />
    </svg>
  );
}

function Hull({ drawing: { decks, width, height } }: { drawing: Drawing }): ReactNode {
  const [top, lowest] = [decks[0], decks.at(-1)];
  if (!top || !lowest) return null;
  const stern = Math.min(...decks.map(({ x }) => x)) - PLATE;
  const bow = Math.max(...decks.map((deck) => deck.x + deck.width)) + PLATE;
  const rail = (decks.find((deck) => deck.x + deck.width + PLATE === bow) ?? top).y - PLATE;
  const keel = lowest.y + lowest.height + 12;
  const knee = keel - lowest.height;
  const hull = `M${stern - 6} ${rail}H${bow}L${bow + 42} ${rail - 10}Q${bow + 14} ${knee} ${bow + 2} ${keel - 22}Q${bow - 4} ${keel} ${bow - 40} ${keel}H${stern + 36}Q${stern - 2} ${keel} ${stern - 6} ${knee}Z`;
  return (
    <g>
      <path className={styles.sea} d={`${ripple(0, lowest.y + 14, width, 4)}V${height}H0Z`} />
      <path className={styles.hull} d={`M${top.x + top.width * 0.3} ${top.y}l-10 -28h52l20 28Z`} />
      {decks.map((deck) => (
        <rect
          key={deck.y}
          className={styles.hull}
          x={deck.x - PLATE}
          y={deck.y - PLATE}
          width={deck.width + 2 * PLATE}
          height={deck.height + 2 * PLATE}
          rx={8}
        />
      ))}
      <path className={styles.hull} d={hull} />
    </g>
  );
}
