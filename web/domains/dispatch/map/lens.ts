import { select } from 'd3-selection';
import { zoom, zoomIdentity } from 'd3-zoom';
import { type RefObject, useEffect, useState } from 'react';
import type { Bounds, Lens } from './geometry.ts';

const MARGIN_PIXELS = 30;
const DEEPEST = 40;

interface Steering {
  zoomBy(factor: number): void;
  /** In pixels. */
  panBy(x: number, y: number): void;
  reset(): void;
}

/** Fits the bounds into the element, and follows dragging, the wheel and pinching. Null until the element has a size. */
export function useLens(frame: RefObject<HTMLElement | null>, { middle, across }: Bounds): [Lens | null, Steering] {
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  const [view, setView] = useState(zoomIdentity);
  const [gestures] = useState(() =>
    zoom<HTMLElement, unknown>()
      .scaleExtent([1, DEEPEST])
      .clickDistance(4)
      .on('zoom', ({ transform }) => setView(transform)),
  );
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      gestures.translateExtent([
        [0, 0],
        [width, height],
      ]);
      setSize({ width, height });
    });
    observer.observe(element);
    select(element).call(gestures).on('dblclick.zoom', null);
    return () => observer.disconnect();
  }, [frame, gestures]);

  const steering: Steering = {
    zoomBy: (factor) => frame.current && gestures.scaleBy(select(frame.current), factor),
    panBy: (x, y) => frame.current && gestures.translateBy(select(frame.current), -x / view.k, -y / view.k),
    reset: () => frame.current && gestures.transform(select(frame.current), zoomIdentity),
  };
  const fit = Math.min((width - 2 * MARGIN_PIXELS) / across.x, (height - 2 * MARGIN_PIXELS) / across.y);
  if (fit <= 0) return [null, steering];
  const lens: Lens = {
    ...{ width, height, zoom: view.k, pixelsPerMetre: fit * view.k },
    toScreen: ({ x, y }) => ({
      x: view.applyX(width / 2 + (x - middle.x) * fit),
      y: view.applyY(height / 2 - (y - middle.y) * fit),
    }),
    toWorld: ({ x, y }) => ({
      x: middle.x + (view.invertX(x) - width / 2) / fit,
      y: middle.y - (view.invertY(y) - height / 2) / fit,
    }),
  };
  return [lens, steering];
}
