import type { ReactNode } from 'react';
import type { Forecast, Target } from '../../../api/types.ts';
import { capital, number, words } from '../../ui/format.ts';
import { Table } from '../../ui/table.tsx';
import { Muted, Toned } from '../../ui/text.tsx';
import { AgentName } from '../agent.tsx';
import styles from './comparison.module.css';
import { PlanSummary } from './plan.tsx';
import { metricOf, TargetName, TargetValue } from './targets.tsx';

export interface Candidate {
  id: string;
  heading: ReactNode;
  summary: string;
  forecast: Forecast;
  acceptedBy: string[];
  objections: { agent: string; text: string }[];
}

/** Plans as columns, on the simulator's numbers. It marks the best figure in each row and ranks nothing. */
export function Comparison({
  label,
  voters,
  candidates,
  chosen,
}: {
  label: string;
  voters: string[];
  candidates: Candidate[];
  chosen?: string;
}): ReactNode {
  const targets = new Map(candidates.flatMap(({ forecast }) => forecast.targets.map((target) => [target.id, target])));
  const shown = new Set([...targets.values()].map(metricOf));
  const metrics = new Set(
    candidates.flatMap(({ forecast }) => Object.keys(forecast.metrics).filter((id) => !shown.has(id))),
  );
  const row = (key: string, name: ReactNode, cell: (candidate: Candidate) => ReactNode): ReactNode => (
    <tr key={key}>
      <th scope="row">{name}</th>
      {candidates.map((candidate) => (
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
  const unknownOn = ({ forecast, acceptedBy, objections }: Candidate): Candidate['objections'] => {
    const known = [...acceptedBy, ...[...objections, ...forecast.targets].map(({ agent }) => agent)];
    return forecast.violations.length > 0
      ? []
      : voters.filter((agent) => !known.includes(agent)).map((agent) => ({ agent, text: '' }));
  };
  return (
    <div className={styles.comparison}>
      <Table label={label}>
        <thead>
          <tr>
            <th scope="col">Plan</th>
            {candidates.map(({ id, heading }) => (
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
            row('feasible', 'Feasible', ({ forecast }) => <Feasibility forecast={forecast} />)}
          {[...targets.values()].map((target) =>
            row(`target ${target.id}`, <TargetName target={target} />, (candidate) => figure(target, candidate)),
          )}
          {[...metrics].map((id) =>
            row(`metric ${id}`, words(id), ({ forecast: { metrics } }) => id in metrics && number(metrics[id] ?? 0)),
          )}
          {row(
            'accepted',
            'Accepted by',
            ({ acceptedBy }) =>
              acceptedBy.length > 0 && <Voices voices={acceptedBy.map((agent) => ({ agent, text: '' }))} />,
          )}
          {row(
            'objections',
            'Who objects, and why',
            ({ objections }) => objections.length > 0 && <Voices voices={objections} />,
          )}
          {candidates.some((candidate) => unknownOn(candidate).length > 0) &&
            row(
              'unknown',
              'Not known',
              (candidate) => unknownOn(candidate).length > 0 && <Voices voices={unknownOn(candidate)} />,
            )}
        </tbody>
      </Table>
    </div>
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

function Voices({ voices }: { voices: Candidate['objections'] }): ReactNode {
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
    </ul>
  );
}
