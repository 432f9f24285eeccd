import { html } from 'hono/html';
import type { Ink, Shape, Sketch } from '../../domains/kit/sketch.ts';
import { defineJob } from '../../protocol/job.ts';
import { latestWorld, type Situation } from '../../protocol/record/situation.ts';
import { sharedView } from '../../protocol/view.ts';
import type { Archive } from '../../service/process/archive.ts';

/** Text in which every value has been escaped. */
export type Markup = ReturnType<typeof html>;

const WIDTH = 720;
const KEY_ROW = 20;
const LETTER = 6.2;

const COLOURS: Record<Ink, string> = {
  ground: '#f1efe9',
  plants: '#d3e2c3',
  water: '#a9cdee',
  fire: '#ee8a62',
  smoke: '#b9b6b1',
  line: '#6b6f76',
  closed: '#c0262d',
  place: '#20242b',
  safe: '#7fc79a',
  unit: '#3f51c9',
};

/** @public A simulator thread imports it. */
export const sketchJob = defineJob(import.meta.url, function sketch(situation: Situation): Sketch | null {
  return situation.setting.domain.sketch?.(sharedView(situation, latestWorld(situation))) ?? null;
});

/** The world as all agents knew it at an entry, as SVG. Null if the domain has nothing to draw. */
export async function mapAt({ simulators }: Archive, id: string, seq: number): Promise<Markup | null> {
  const sketch = await simulators.run(sketchJob, id, undefined, { at: { seq }, lane: 'reading' });
  return sketch && draw(sketch);
}

function draw({ width, height, shapes, key }: Sketch): Markup {
  const scale = (value: number): number => Math.round((10 * value * WIDTH) / width) / 10;
  const used = Object.entries(key).filter(([ink]) => shapes.some((shape) => shape.ink === ink)) as [Ink, string][];
  let [x, y] = [0, scale(height) + KEY_ROW];
  const legend = used.map(([ink, meaning]) => {
    const length = 30 + LETTER * meaning.length;
    if (x + length > WIDTH) [x, y] = [0, y + KEY_ROW];
    x += length;
    return html`<rect x="${x - length + 2}" y="${y - 9}" width="10" height="10" fill="${COLOURS[ink]}"/><text x="${x - length + 16}" y="${y}">${meaning}</text>`;
  });
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 8}" role="img" aria-label="Map" font-family="sans-serif" font-size="11" fill="#20242b">
<rect width="100%" height="100%" fill="#fff"/>${shapes.map((shape) => drawShape(shape, scale))}${shapes.map((shape) => drawLabel(shape, scale))}${legend}</svg>`;
}

function drawShape(shape: Shape, scale: (value: number) => number): Markup {
  const colour = COLOURS[shape.ink];
  if ('dot' in shape)
    return html`<circle cx="${scale(shape.dot.x)}" cy="${scale(shape.dot.y)}" r="5" fill="${colour}" stroke="#20242b"/>`;
  if ('line' in shape) {
    const points = shape.line.map(({ x, y }) => `${scale(x)},${scale(y)}`).join(' ');
    return html`<polyline points="${points}" fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${shape.ink === 'closed' ? '5 4' : 'none'}"/>`;
  }
  const { x, y, width, height } = shape.box;
  return html`<rect x="${scale(x)}" y="${scale(y)}" width="${scale(width)}" height="${scale(height)}" fill="${colour}" stroke="${shape.label ? COLOURS.line : colour}"/>`;
}

function drawLabel(shape: Shape, scale: (value: number) => number): Markup[] {
  if (!shape.label || 'line' in shape) return [];
  if ('box' in shape) {
    const { x, y } = shape.box;
    return shape.label
      .split('\n')
      .map((line, row) => html`<text x="${scale(x) + 5}" y="${scale(y) + 15 + 14 * row}">${line}</text>`);
  }
  const half = (LETTER * shape.label.length) / 2;
  const x = Math.max(half, Math.min(WIDTH - half, scale(shape.dot.x)));
  const y = Math.max(11, scale(shape.dot.y) - 9);
  return [
    html`<text x="${x}" y="${y}" text-anchor="middle" stroke="#fff" stroke-width="3" paint-order="stroke">${shape.label}</text>`,
  ];
}
