import type { ReactNode } from 'react';
import type { Proposal, Target } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { meets, TargetName, TargetValue, useMeasures, withUnit } from '../../incident/plans/targets.tsx';
import { compact, count, shortHash } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { Muted } from '../../ui/text.tsx';
import styles from './course.module.css';

const PLOT = { width: 300, height: 120, left: 44, right: 40, top: 10, bottom: 22 };

interface Point {
  proposal: Proposal;
  round: number;
  target: Target;
}

/** How each target's figure moved from one proposal to the next, against what its owner aims for and needs. */
export function Course(): ReactNode {
  const { rounds, roundCount } = useIncident().state;
  const offers = rounds.flatMap(({ round, proposals }) => proposals.map((proposal) => ({ round, proposal })));
  const lines = new Map<string, Point[]>();
  for (const offer of offers) {
    for (const target of offer.proposal.forecast.targets)
      lines.set(target.id, [...(lines.get(target.id) ?? []), { ...offer, target }]);
  }
  const reach = roundCount > rounds.length ? `the last ${rounds.length} of ${roundCount} rounds` : 'in the order made';
  return (
    <Panel
      title="Targets over the proposals"
      hint={offers.length > 0 && `${count(offers.length, 'proposal')}, ${reach}`}
    >
      {lines.size === 0 ? (
        <Muted>No plan with a target has been proposed yet.</Muted>
      ) : (
        <>
          <div className={styles.plots}>
            {[...lines].map(([id, points]) => (
              <Plot key={id} points={points} />
            ))}
          </div>
          <p className={styles.key}>
            A ringed dot is a committed plan, and a red one misses the floor. The figure beside each name is that of the
            last plan committed or, before one is, proposed.
          </p>
        </>
      )}
    </Panel>
  );
}

function Plot({ points }: { points: Point[] }): ReactNode {
  const { nameOf } = useIncident();
  const { target } = (points.findLast(({ proposal }) => proposal.committed) ?? points.at(-1)) as Point;
  const measure = useMeasures()(target);
  const figures = [target.aspiration, target.floor, ...points.map((point) => point.target.value)];
  const [least, most] = [Math.min(...figures), Math.max(...figures)];
  const { width, height, left, right, top, bottom } = PLOT;
  const step = (width - left - right) / points.length;
  const x = (at: number): number => left + step * (at + 0.5);
  const y = (value: number): number =>
    top + (height - top - bottom) * (most > least ? (most - value) / (most - least) : 0.5);
  const hasRoom = Math.abs(y(target.aspiration) - y(target.floor)) > 10;
  const rounds = [...new Set(points.map(({ round }) => round))];
  const told = points.map((point) => withUnit(point.target.value, measure)).join(', ');
  return (
    <figure className={styles.plot}>
      <figcaption>
        <TargetName target={target} />
        <TargetValue target={target} />
      </figcaption>
      <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={`${measure.label}, by proposal: ${told}`}>
        {(['aspiration', 'floor'] as const).map((bound) => (
          <g key={bound} className={styles.bound} data-bound={bound} transform={`translate(0 ${y(target[bound])})`}>
            <line x1={left} x2={width - right} />
            {(bound === 'floor' || hasRoom) && (
              <>
                <text x={left - 6} dy="0.35em" textAnchor="end">
                  {compact(target[bound])}
                </text>
                <text x={width - right + 6} dy="0.35em">
                  {bound === 'floor' ? 'floor' : 'aim'}
                </text>
              </>
            )}
          </g>
        ))}
        {rounds.map((round) => {
          const own = [...points.entries()].filter(([, point]) => point.round === round);
          const middle = (x(own[0]?.[0] ?? 0) + x(own.at(-1)?.[0] ?? 0)) / 2;
          return (
            <g key={round} className={styles.round}>
              <polyline points={own.map(([at, point]) => `${x(at)},${y(point.target.value)}`).join(' ')} />
              <text x={middle} y={height - 2} textAnchor="middle">
                Round {round}
              </text>
            </g>
          );
        })}
        {points.map(({ proposal, target: own }, at) => (
          <circle
            key={proposal.seq}
            cx={x(at)}
            cy={y(own.value)}
            r={proposal.committed ? 5 : 3}
            data-missed={!meets(own, own.floor)}
            data-committed={proposal.committed}
          >
            <title>{`${withUnit(own.value, own)} in plan ${shortHash(proposal.planHash)}, by ${nameOf(proposal.proposedBy)}`}</title>
          </circle>
        ))}
      </svg>
    </figure>
  );
}
