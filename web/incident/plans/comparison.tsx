import type { ReactNode } from 'react';
import type { Forecast, Target } from '../../../api/types.ts';
import { capital } from '../../ui/format.ts';
import { Table } from '../../ui/table.tsx';
import { Muted, Toned } from '../../ui/text.tsx';
import { useWidth } from '../../ui/width.ts';
import { AgentName } from '../agent.tsx';
import styles from './comparison.module.css';
import { PlanSummary } from './plan.tsx';
import { FigureName, metricOf, TargetName, TargetValue, useMeasures, withUnit } from './targets.tsx';

export interface Candidate {
  id: string;
  heading: ReactNode;
  summary: string;
  forecast: Forecast;
  acceptedBy: string[];
  /** The acceptances that were given and no longer count, each with the reason. */
  lost?: { agent: string; text: string }[];
  objections: { agent: string; text: string }[];
}

interface ComparisonProps {
  label: string;
  voters: string[];
  candidates: Candidate[];
  chosen?: string;
}

/** The least room in which the names of the rows, and one plan, can be read. */
const PIXELS = { names: 200, plan: 124 };

/**
 * Plans as columns, on the simulator's numbers. It marks the best figure in each row and ranks nothing. Plans that do not
 * fit go in further tables below, so that none is out of sight to the side.
 */
export function Comparison({ label, ...props }: ComparisonProps): ReactNode {
  const [frame, width] = useWidth();
  const { length } = props.candidates;
  const tables = Math.ceil(length / Math.min(length, Math.max(1, Math.floor((width - PIXELS.names) / PIXELS.plan))));
  const columns = Math.ceil(length / tables);
  return (
    <div ref={frame} className={styles.comparison} data-crowded={width / columns < 2 * PIXELS.plan}>
      {Array.from({ length: tables }, (_none, part) => part * columns).map((first) => (
        <Part
          key={first}
          {...props}
          label={first === 0 ? label : `Further plans, from number ${first + 1}`}
          columns={props.candidates.slice(first, first + columns)}
        />
      ))}
    </div>
  );
}

function Part({ label, voters, candidates, columns, chosen }: ComparisonProps & { columns: Candidate[] }): ReactNode {
  const measureOf = useMeasures();
  const targets = new Map(candidates.flatMap(({ forecast }) => forecast.targets.map((target) => [target.id, target])));
  const shown = new Set([...targets.values()].map(metricOf));
  const metrics = new Set(
    candidates.flatMap(({ forecast }) => Object.keys(forecast.metrics).filter((id) => !shown.has(id))),
  );
  const row = (key: string, name: ReactNode, cell: (candidate: Candidate) => ReactNode): ReactNode => (
    <tr key={key}>
      <th scope="row">{name}</th>
      {columns.map((candidate) => (
        <td key={candidate.id} data-chosen={candidate.id === chosen}>
          {cell(candidate) || <Muted>–</Muted>}
        </td>
      ))}
    </tr>
  );
  const figure = ({ id }: Target, { forecast }: Candidate): ReactNode => {
    const own = forecast.targets.find((target) => target.id === id);
    return own && <TargetValue target={own} best={isBest(own, candidates)} />;
  };
  // A voter that has not answered, and has disclosed no target, might accept the plan or might not.
  const unknownOn = ({ forecast, acceptedBy, lost = [], objections }: Candidate): Candidate['objections'] => {
    const known = [...acceptedBy, ...[...lost, ...objections, ...forecast.targets].map(({ agent }) => agent)];
    return forecast.violations.length > 0
      ? []
      : voters.filter((agent) => !known.includes(agent)).map((agent) => ({ agent, text: '' }));
  };
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th scope="col">Plan</th>
          {columns.map(({ id, heading }) => (
            <th key={id} scope="col" data-chosen={id === chosen}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {row('summary', 'What it does', ({ summary }) => (
          <PlanSummary summary={summary} />
        ))}
        {candidates.some(({ forecast }) => forecast.violations.length > 0) &&
          row('feasible', 'Can be carried out', ({ forecast }) => <Feasibility forecast={forecast} />)}
        {[...targets.values()].map((target) =>
          row(`target ${target.id}`, <TargetName target={target} />, (candidate) => figure(target, candidate)),
        )}
        {[...metrics].map((id) =>
          row(
            `metric ${id}`,
            <FigureName id={id} />,
            ({ forecast: { metrics } }) => id in metrics && withUnit(metrics[id] ?? 0, measureOf(id)),
          ),
        )}
        {row(
          'accepted',
          'Accepted by',
          ({ acceptedBy, lost = [] }) =>
            acceptedBy.length + lost.length > 0 && (
              <Voices voices={acceptedBy.map((agent) => ({ agent, text: '' }))} struck={lost} />
            ),
        )}
        {row(
          'objections',
          'Who objects, and why',
          ({ objections }) => objections.length > 0 && <Voices voices={objections} />,
        )}
        {candidates.some((candidate) => unknownOn(candidate).length > 0) &&
          row(
            'unknown',
            'Not known to accept or object',
            (candidate) => unknownOn(candidate).length > 0 && <Voices voices={unknownOn(candidate)} />,
          )}
      </tbody>
    </Table>
  );
}

/** Where all are equal, none is the best. */
function isBest({ id, better, value }: Target, candidates: Candidate[]): boolean {
  const rivals = candidates.flatMap(({ forecast }) => forecast.targets.filter((target) => target.id === id));
  const leads = rivals.map((rival) => (better === 'lower' ? rival.value - value : value - rival.value));
  return leads.every((lead) => lead >= 0) && leads.some((lead) => lead > 0);
}

function Feasibility({ forecast }: { forecast: Forecast }): ReactNode {
  if (forecast.violations.length === 0) return 'Yes';
  return <Toned tone="bad">No: {[...new Set(forecast.violations.map(({ message }) => message))].join('; ')}</Toned>;
}

function Voices({ voices, struck = [] }: { voices: Candidate['objections']; struck?: Candidate['lost'] }): ReactNode {
  return (
    <ul className={styles.voices}>
      {[...new Set(voices.map(({ agent }) => agent))].map((agent) => (
        <li key={agent}>
          <AgentName agent={agent} />
          {[...new Set(voices.filter((voice) => voice.agent === agent && voice.text).map(({ text }) => text))].map(
            (text) => (
              <p key={text}>{capital(text)}</p>
            ),
          )}
        </li>
      ))}
      {struck.map(({ agent, text }) => (
        <li key={agent}>
          <s>
            <AgentName agent={agent} />
          </s>{' '}
          <Muted>{text}</Muted>
        </li>
      ))}
    </ul>
  );
}
