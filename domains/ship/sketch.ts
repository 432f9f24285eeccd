import type { Shape, Sketch } from '../kit/sketch.ts';
import { at, type ShipView, TONNE } from './state.ts';

export function sketchOf({ site, aboard }: ShipView): Sketch {
  const width = Math.max(...site.compartments.map(({ to }) => to));
  const height = width / 7;
  const shapes = site.compartments.map(({ id, name = id.replaceAll('-', ' '), deck, from, to }, index): Shape => {
    const { fire, smoke, water, leak, people } = at(aboard.rooms, index);
    const tonnes = Math.round(water / TONNE);
    const states = [
      { ink: 'fire', holds: fire > 0, text: 'fire' },
      { ink: 'water', holds: tonnes + leak > 0, text: tonnes > 0 ? `${tonnes} t of water` : 'leaking' },
      { ink: 'smoke', holds: smoke > 0, text: 'smoke' },
      { ink: id === site.musterStation ? 'safe' : 'ground', holds: people > 0, text: `${people} people` },
    ] as const;
    const holding = states.filter(({ holds }) => holds);
    const box = { x: from, y: site.decks.indexOf(deck) * height, width: to - from, height };
    return { ink: (holding[0] ?? states[3]).ink, box, label: [name, ...holding.map(({ text }) => text)].join('\n') };
  });
  return {
    width,
    height: height * site.decks.length,
    shapes,
    key: { fire: 'Fire', water: 'Water', smoke: 'Smoke', safe: 'Muster station' },
  };
}
