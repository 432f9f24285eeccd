import { nice, ticks } from 'd3-array';
import { type ReactNode, useState } from 'react';
import type { PicturedDeal, Proposal, TablePicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { Select } from '../../ui/field.tsx';
import { percent } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { seriesTone } from '../../ui/tone.ts';
import styles from './frontier.module.css';
import { picksOf, type Spot, spotOf } from './gains.ts';

const [WIDTH, HEIGHT] = [720, 400];
const AREA = { left: 72, right: WIDTH - 24, top: 16, bottom: HEIGHT - 48 };
const TICKS = 5;

interface Axis {
  at(value: number): number;
  ticks: number[];
}

function axisOf(values: number[], from: number, to: number): Axis {
  const [least, most] = nice(Math.min(0, ...values), Math.max(1, ...values), TICKS);
  return { at: (value) => from + ((to - from) * (value - least)) / (most - least), ticks: ticks(least, most, TICKS) };
}

/** The best that one party and the others can have together, with the latest round's proposals and the deal. */
export function Frontier({ picture }: { picture: TablePicture }): ReactNode {
  const { state, nameOf } = useIncident();
  const { parties, chosen, deals } = picture;
  const [viewer, setViewer] = useState('');
  const party = parties.find(({ id }) => id === viewer) ?? parties[0];
  if (!party || parties.length < 2 || picture.dealCount === 0) return null;

  const spot = (deal: Pick<PicturedDeal, 'choices'>): Spot => spotOf(picture, party, picksOf(picture, deal));
  const frontier = party.frontier.map((picks) => spotOf(picture, party, picks));
  const round = state.rounds.at(-1);
  const offers = (round?.stateVersion === state.stateVersion ? round.proposals : [])
    .filter(({ plan }) => (plan as PicturedDeal).choices.length > 0)
    .map((proposal) => ({ ...proposal, ...spot(proposal.plan as PicturedDeal) }));
  const fairest = deals[0]?.passes ? spot(deals[0]) : null;
  const deal = chosen && spot(chosen);
  const spots = [...frontier, ...offers, ...(deal ? [deal] : [])];
  const x = axisOf(
    spots.map(({ own }) => own),
    AREA.left,
    AREA.right,
  );
  const y = axisOf(
    spots.map(({ others }) => others),
    AREA.bottom,
    AREA.top,
  );
  const centre = ({ own, others }: Spot): { cx: number; cy: number } => ({ cx: x.at(own), cy: y.at(others) });
  const line = (path: Spot[]): string => path.map(({ own, others }) => `${x.at(own)},${y.at(others)}`).join(' ');

  const rest = parties.filter((other) => other !== party);
  const theOthers = rest.length === 1 ? nameOf(rest[0]?.id ?? '') : 'the others, on average';
  const gains = ({ own, others }: Spot): string =>
    `${percent(own)} for ${nameOf(party.id)}, and ${percent(others)} for ${theOthers}`;
  const share =
    chosen?.passes && chosen.nashShare !== null ? ` It has ${percent(chosen.nashShare)} of the best Nash product.` : '';
  return (
    <Panel
      title="The frontier"
      hint="a gain is 0% at a party’s threshold and 100% at its best deal"
      actions={
        <Select
          aria-label="Party on the horizontal axis"
          choices={parties.map(({ id }) => ({ value: id, label: nameOf(id) }))}
          value={party.id}
          onChange={setViewer}
        />
      }
    >
      <svg className={styles.plot} viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="Gains from each deal">
        <Grid x={x} y={y} across={`Gain for ${nameOf(party.id)}`} up={`Gain for ${theOthers}`} />
        <g className={styles.frontier}>
          <polyline points={line(frontier)} />
          {frontier.map((point) => (
            <circle key={point.own} {...centre(point)} r={2.5} />
          ))}
        </g>
        {parties.map(({ id }, index) => {
          const own = offers.filter(({ proposers }) => proposers.some(({ agent }) => agent === id));
          return (
            <g key={id} className={styles.offers} style={seriesTone(index)}>
              <polyline points={line(pathOf(id, own))} />
              {own.map((offer) => (
                <circle key={offer.planHash} {...centre(offer)} r={4}>
                  <title>{`Proposed by ${nameOf(id)}. ${offer.summary}: ${gains(offer)}`}</title>
                </circle>
              ))}
            </g>
          );
        })}
        {fairest && <circle className={styles.fairest} {...centre(fairest)} r={12} />}
        {deal && <circle className={styles.deal} {...centre(deal)} r={7} />}
      </svg>
      <ul className={styles.legend}>
        <li data-mark="frontier">Frontier</li>
        {parties.map(({ id }, index) => (
          <li key={id} style={seriesTone(index)}>
            Offers of {nameOf(id)}
          </li>
        ))}
        {fairest && <li data-mark="fairest">Fairest deal</li>}
        {deal && <li data-mark="deal">The deal</li>}
      </ul>
      {deal && <p className={styles.caption}>{`The deal gains ${gains(deal)}.${share}`}</p>}
    </Panel>
  );
}

/** A party's first offer of each exchange, which is the one that it thought likeliest to pass. */
function pathOf<Offer extends Proposal>(party: string, offers: Offer[]): Offer[] {
  const exchangeOf = ({ proposers }: Proposal): number => proposers.find(({ agent }) => agent === party)?.exchange ?? 0;
  const inOrder = offers.toSorted((a, b) => exchangeOf(a) - exchangeOf(b));
  return inOrder.filter((offer, at) => inOrder.findIndex((other) => exchangeOf(other) === exchangeOf(offer)) === at);
}

function Grid({ x, y, across, up }: { x: Axis; y: Axis; across: string; up: string }): ReactNode {
  const { left, right, top, bottom } = AREA;
  return (
    <g className={styles.grid}>
      {x.ticks.map((tick) => (
        <g key={tick} data-threshold={tick === 0}>
          <line x1={x.at(tick)} x2={x.at(tick)} y1={top} y2={bottom} />
          <text x={x.at(tick)} y={bottom + 18} textAnchor="middle">
            {percent(tick)}
          </text>
        </g>
      ))}
      {y.ticks.map((tick) => (
        <g key={tick} data-threshold={tick === 0}>
          <line x1={left} x2={right} y1={y.at(tick)} y2={y.at(tick)} />
          <text x={left - 8} y={y.at(tick) + 4} textAnchor="end">
            {percent(tick)}
          </text>
        </g>
      ))}
      <text x={(left + right) / 2} y={HEIGHT - 6} textAnchor="middle">
        {across}
      </text>
      <text transform={`translate(14 ${(top + bottom) / 2}) rotate(-90)`} textAnchor="middle">
        {up}
      </text>
    </g>
  );
}
