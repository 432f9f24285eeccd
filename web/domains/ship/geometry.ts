import type { ShipPicture } from '../../../api/types.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const WIDTH = 900;
const MARGIN = { left: 22, right: 52, top: 36, bottom: 34 };
const DECK_HEIGHT = 108;
/** The thickness of a bulkhead or a deck. */
export const PLATE = 5;

/** A side view, with the bow to the right. */
export class Drawing {
  readonly width = WIDTH;
  readonly height: number;
  /** The extent of each deck that has compartments, from the top down. */
  readonly decks: Box[];
  readonly #boxes: Map<string, Box>;

  constructor({ compartments }: ShipPicture) {
    const stern = Math.min(...compartments.map(({ from }) => from));
    const scale = (WIDTH - MARGIN.left - MARGIN.right) / (Math.max(...compartments.map(({ to }) => to)) - stern);
    const levels = [...new Set(compartments.map(({ deck }) => deck))].sort((a, b) => a - b);
    const boxOf = (deck: number, from: number, to: number): Box => ({
      x: MARGIN.left + (from - stern) * scale + PLATE / 2,
      y: MARGIN.top + levels.indexOf(deck) * DECK_HEIGHT + PLATE / 2,
      width: (to - from) * scale - PLATE,
      height: DECK_HEIGHT - PLATE,
    });
    this.height = MARGIN.top + levels.length * DECK_HEIGHT + MARGIN.bottom;
    this.#boxes = new Map(compartments.map(({ id, deck, from, to }) => [id, boxOf(deck, from, to)]));
    this.decks = levels.map((level) => {
      const own = compartments.filter(({ deck }) => deck === level);
      return boxOf(level, Math.min(...own.map(({ from }) => from)), Math.max(...own.map(({ to }) => to)));
    });
  }

  box(id: string): Box {
    return this.#boxes.get(id) ?? { x: 0, y: 0, width: 0, height: 0 };
  }

  /** Where two compartments meet: low on their bulkhead, or at `share` of the way along the deck between them. */
  meeting([one, other]: [string, string], share: number): { x: number; y: number; stair: boolean } {
    const [a, b] = [this.box(one), this.box(other)];
    const [start, end] = [Math.max(a.x, b.x), Math.min(a.x + a.width, b.x + b.width)];
    if (a.y === b.y) return { x: (start + end) / 2, y: a.y + a.height - 25, stair: false };
    return { x: start + (end - start) * share, y: Math.max(a.y, b.y) - PLATE / 2, stair: true };
  }
}

/** A water surface across `width`, as the top edge of a path. */
export function ripple(x: number, y: number, width: number, height: number): string {
  const waves = Math.max(2, Math.round(width / 16));
  const step = width / waves;
  return `M${x} ${y}q${step / 2} ${-height} ${step} 0${`t${step} 0`.repeat(waves - 1)}`;
}
