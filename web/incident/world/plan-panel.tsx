import type { ReactNode } from 'react';
import type { Forecast } from '../../../api/types.ts';
import { Data } from '../../ui/facts.tsx';
import { number, shortHash, words } from '../../ui/format.ts';
import { Columns, Panel } from '../../ui/layout.tsx';
import { Head, Table } from '../../ui/table.tsx';
import { Muted } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import { PlanSummary } from '../plans/plan.tsx';
import { metricOf, TargetName, TargetValue } from '../plans/targets.tsx';

/** The plan in force, or else the leading one, with its forecast beside what came of it. It needs no picture. */
export function PlanPanel(): ReactNode {
  const { plan, rounds, leadingPlanHash, outcome } = useIncident().state;
  const shown = plan ?? rounds.at(-1)?.proposals.find(({ planHash }) => planHash === leadingPlanHash);
  const rest = Object.entries(outcome ?? {}).filter(
    ([id]) => !shown?.forecast.targets.some((target) => metricOf(target) === id),
  );
  return (
    <>
      <Columns>
        <Panel title={plan || !shown ? 'Plan in force' : 'Leading proposal'} hint={shown && shortHash(shown.planHash)}>
          {shown ? <PlanSummary summary={shown.summary} /> : <Muted>No plan is in force, and none leads.</Muted>}
        </Panel>
        {rest.length > 0 && (
          <Panel title="Outcome">
            <Data value={Object.fromEntries(rest)} />
          </Panel>
        )}
      </Columns>
      {shown && <Figures forecast={shown.forecast} outcome={outcome ?? {}} />}
    </>
  );
}

function Figures({ forecast, outcome }: { forecast: Forecast; outcome: Record<string, unknown> }): ReactNode {
  const { targets, metrics } = forecast;
  const others = Object.entries(metrics).filter(([id]) => !targets.some((target) => metricOf(target) === id));
  const realised = targets.some((target) => typeof outcome[metricOf(target)] === 'number');
  return (
    <Panel flush title={realised ? 'Forecast and realised' : 'Forecast'} hint="from the simulator">
      <Table label="Figures of the plan">
        <Head columns={['Target', 'Forecast', ...(realised ? ['Realised'] : [])]} />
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
              <th scope="row">{words(id)}</th>
              <td colSpan={realised ? 2 : 1}>{number(value)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
