import { max, min, nice, ticks } from 'd3-array';
import { html } from 'hono/html';
import type { ScenarioComparison } from '../../features/compare/compare.ts';
import type { Contender } from '../../features/compare/score.ts';
import { describeClosed, describeDifference, describeSeeds, shown } from './wording.ts';

type Markup = ReturnType<typeof html>;

const WIDTH = 960;
const MARGIN = 24;
const HEADER = 68;
const ROW = 26;
/** A panel's height above its rows, and below them. */
const [ABOVE, BELOW] = [74, 34];
const LOSSES = { left: 150, right: 500 };
const DIFFERENCES = { left: 604, right: 796 };
const TICKS = 4;
const MOST_DOTS = 200;
const NAME_LENGTH = 80;

const STYLE = `
  svg { --paper: #fff; --ink: #1c2024; --faint: #60646c; --rule: #e0e1e6; --ours: #0d74ce; --better: #218358; --worse: #ce2c31 }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #111113; --ink: #edeef0; --faint: #b0b4ba; --rule: #363a3f; --ours: #70b8ff; --better: #3dd68c; --worse: #ff9592 }
  }
  svg { color: var(--ink, #1c2024); font: 13px system-ui, sans-serif; font-variant-numeric: tabular-nums }
  text, circle { fill: currentColor }
  line { stroke: currentColor }
  .paper { fill: var(--paper, #fff) }
  .heading { font-size: 15px; font-weight: 600 }
  .faint { color: var(--faint, #60646c); font-size: 12px }
  .rule { color: var(--rule, #e0e1e6) }
  .ours { color: var(--ours, #0d74ce) }
  .better { color: var(--better, #218358) }
  .worse { color: var(--worse, #ce2c31) }
`;

interface Axis {
  at(value: number): number;
  grid: Markup[];
}

/** A picture that needs no other file: for each scenario, every seed's loss, and Muster's paired differences. */
export function plotOf(scenarios: ScenarioComparison[]): string {
  let height = HEADER;
  const panels = scenarios.map((scenario) => {
    const top = height;
    height += ABOVE + ROW * scenario.contenders.length + BELOW;
    return html`<g transform="translate(0 ${top})">${panel(scenario)}</g>\n`;
  });
  const picture = html`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>Muster beside its baselines</title>
<style>${STYLE}</style>
<rect class="paper" fill="#fff" width="${WIDTH}" height="${height}"/>
<text class="heading" x="${MARGIN}" y="30">Muster beside its baselines, in simulation</text>
<text class="faint" x="${MARGIN}" y="50">Left: each seed, and the mean. Right: the paired difference and its 95% interval, green if Muster is better and red if worse.</text>
${panels}</svg>\n`;
  // XML has no way to write these, escaped or not.
  return String(picture).replace(/(?!\n)[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ');
}

function panel({ name, seeds, figures: [loss], contenders, closed }: ScenarioComparison): Markup {
  const { id = '', label = '', better } = loss ?? {};
  const bottom = ABOVE + ROW * contenders.length;
  const lossesOf = ({ runs }: Contender): number[] => runs.slice(0, MOST_DOTS).flatMap((run) => run[id] ?? []);
  const reach = contenders.flatMap(({ differences }) => {
    const { value = 0, low, high } = differences[id] ?? {};
    return [low ?? value, high ?? value];
  });
  const means = contenders.map(({ means }) => means[id] ?? 0);
  const losses = axis([...contenders.flatMap(lossesOf), ...means], LOSSES, bottom);
  const differences = axis(reach, DIFFERENCES, bottom);

  const rows = contenders.map((contender, place) => {
    const mean = losses.at(contender.means[id] ?? 0);
    const dots = lossesOf(contender).map(
      (value, run) => html`<circle cx="${losses.at(value)}" cy="${((run * 2) % 5) * 2 - 4}" r="2.5" opacity=".35"/>`,
    );
    return html`<g transform="translate(0 ${ABOVE + ROW * (place + 0.5)})" class="${place === 0 ? 'ours' : ''}">
<text x="${MARGIN}" y="4">${contender.label}</text>${dots}<line x1="${mean}" x2="${mean}" y1="-9" y2="9" stroke-width="2.5"/>
<text x="${LOSSES.right + 64}" y="4" text-anchor="end">${shown(contender.means[id])}</text>${whisker(contender, id, better === 'higher' ? -1 : 1, differences)}</g>\n`;
  });
  const title = name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH - 1)}…` : name;
  return html`<line class="rule" x1="${MARGIN}" x2="${WIDTH - MARGIN}"/>
<text class="heading" x="${MARGIN}" y="24">${title}</text>
<text class="faint" x="${WIDTH - MARGIN}" y="24" text-anchor="end">${describeSeeds(seeds)}</text>
<text x="${MARGIN}" y="43">${closed ? describeClosed(closed) : ''}</text>
<text class="faint" x="${LOSSES.left}" y="${ABOVE - 8}">${label}, ${better ?? 'lower'} is better</text>
<text class="faint" x="${DIFFERENCES.left}" y="${ABOVE - 8}">Muster less each baseline</text>
${losses.grid}${differences.grid}${rows}`;
}

/** `sign` is 1 where a figure is better lower. An interval that holds zero has no colour. */
function whisker({ differences }: Contender, id: string, sign: number, { at }: Axis): Markup | string {
  const difference = differences[id];
  if (!difference) return '';
  const { value, low, high } = difference;
  const clear = low !== null && high !== null && low * high > 0;
  const verdict = sign * value < 0 ? 'better' : 'worse';
  return html`<g class="${clear ? verdict : ''}"><line x1="${at(low ?? value)}" x2="${at(high ?? value)}" stroke-width="2"/><circle cx="${at(value)}" r="3.5"/>
<text x="${WIDTH - MARGIN}" y="4" text-anchor="end">${describeDifference(difference)}</text></g>`;
}

/** It always takes in zero. */
function axis(values: number[], { left, right }: typeof LOSSES, bottom: number): Axis {
  const [least = 0, most = 0] = [min([0, ...values]), max([0, ...values])];
  const [from, to] = nice(least, most > least ? most : 1, TICKS);
  const at = (value: number): number => Math.round(left + ((right - left) * (value - from)) / (to - from));
  const grid = ticks(from, to, TICKS).map(
    (
      tick,
    ) => html`<line class="${tick === 0 ? 'faint' : 'rule'}" x1="${at(tick)}" x2="${at(tick)}" y1="${ABOVE}" y2="${bottom}"/>
<text class="faint" x="${at(tick)}" y="${bottom + 16}" text-anchor="middle">${tick.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 })}</text>\n`,
  );
  return { at, grid };
}
