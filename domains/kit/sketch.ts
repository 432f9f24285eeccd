import type { DomainTypes } from '../../protocol/domain.ts';

export type Ink = 'ground' | 'plants' | 'water' | 'fire' | 'smoke' | 'line' | 'closed' | 'place' | 'safe' | 'unit';

type Spot = { x: number; y: number };

export type Shape = { ink: Ink; label?: string } & (
  | { box: Spot & { width: number; height: number } }
  | { line: Spot[] }
  | { dot: Spot }
);

/** A plain map. `x` runs right and `y` down, from 0, in any unit. Later shapes lie on top. */
export interface Sketch {
  width: number;
  height: number;
  shapes: Shape[];
  /** What each ink stands for. Only those in use are shown. */
  key: Partial<Record<Ink, string>>;
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    /** A map of a view, for reports and for readers who may see no secret. Null if there is nothing to draw. */
    sketch?(view: T['view']): Sketch | null;
  }
}
