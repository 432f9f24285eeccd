import type { ReactNode } from 'react';
import type { Forecast, IncidentState } from '../../../api/types.ts';
import { Data } from '../../ui/facts.tsx';
import { shortHash } from '../../ui/format.ts';
import { Columns, Panel } from '../../ui/layout.tsx';
import { Head, Table } from '../../ui/table.tsx';
import { Muted } from '../../ui/text.tsx';
import { PlanSummary } from '../plans/plan.tsx';
import { FigureName, metricOf, TargetKey, TargetName, TargetValue, useMeasures, withUnit } from '../plans/targets.tsx';

function titleOf({ picturedPlanHash, plan, leadingPlanHash }: IncidentState): string {
  if (picturedPlanHash === null || picturedPlanHash === plan?.planHash) return 'Plan in force';
  return picturedPlanHash === leadingPlanHash ? 'Leading proposal' : 'Proposal';
}

/** The plan that the world shows, with its forecast. If it was carried out, what came of it stands beside that. */
export function PlanPanel({ state }: { state: IncidentState }): ReactNode {
  const { plan, picturedPlan: shown, picturedPlanHash, measures } = state;
  const outcome = state.outcome ?? {};
  const realised = picturedPlanHash === plan?.planHash ? outcome : {};
  const isBesideForecast = (id: string): boolean =>
    id in realised && Boolean(shown?.forecast.targets.some((target) => metricOf(target) === id));
  const rest = [...new Set([...measures.map(({ id }) => id), ...Object.keys(outcome)])].filter(
    (id) => id in outcome && !isBesideForecast(id),
  );
  const name = picturedPlanHash && shortHash(picturedPlanHash);
  return (
    <>
      <Columns>
        <Panel title={titleOf(state)} hint={name}>
          {shown ? <PlanSummary summary={shown.summary} /> : <Muted>No plan is in force, and none leads.</Muted>}
        </Panel>
        {rest.length > 0 && <Outcome ids={rest} outcome={outcome} />}
      </Columns>
      {shown && <Figures name={name} forecast={shown.forecast} outcome={realised} />}
    </>
  );
}

type Realised = { outcome: Record<string, unknown> };

function Outcome({ ids, outcome }: Realised & { ids: string[] }): ReactNode {
  const measureOf = useMeasures();
  return (
    <Panel flush title="Outcome">
      <Table label="Outcome">
        <tbody>
          {ids.map((id) => {
            const value = outcome[id];
            return (
              <tr key={id}>
                <th scope="row">
                  <FigureName id={id} />
                </th>
                <td data-number={typeof value === 'number' || undefined}>
                  {typeof value === 'number' ? withUnit(value, measureOf(id)) : <Data value={value} />}
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Panel>
  );
}

function Figures({ name, forecast, outcome }: Realised & { name: string | null; forecast: Forecast }): ReactNode {
  const measureOf = useMeasures();
  const { targets, metrics } = forecast;
  const others = Object.entries(metrics).filter(([id]) => !targets.some((target) => metricOf(target) === id));
  const realised = targets.some((target) => typeof outcome[metricOf(target)] === 'number');
  return (
    <Panel
      flush
      title={realised ? 'The forecast, and what happened' : 'Forecast'}
      hint={`of plan ${name}, from the simulator`}
      actions={<TargetKey best={false} />}
    >
      <Table label="Figures of the plan">
        <Head columns={['Target', 'Forecast', ...(realised ? ['What happened'] : [])]} />
        <tbody>
          {targets.map((target) => {
            const value = outcome[metricOf(target)];
            return (
              <tr key={target.id}>
                <th scope="row">
                  <TargetName target={target} />
                </th>
                <td>
                  <TargetValue target={target} />
                </td>
                {realised && (
                  <td>
                    {typeof value === 'number' ? <TargetValue target={{ ...target, value }} /> : <Muted>–</Muted>}
                  </td>
                )}
              </tr>
            );
          })}
          {others.map(([id, value]) => (
            <tr key={id}>
              <th scope="row">
                <FigureName id={id} />
              </th>
              <td colSpan={realised ? 2 : 1}>{withUnit(value, measureOf(id))}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
