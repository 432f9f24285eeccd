import { Fragment, type ReactNode } from 'react';
import type { PicturedDeal, PicturedParty, TablePicture } from '../../../api/types.ts';
import { AgentName } from '../../incident/agent.tsx';
import { useIncident } from '../../incident/context.ts';
import { Badge } from '../../ui/badge.tsx';
import { count, number } from '../../ui/format.ts';
import { Panel, Row } from '../../ui/layout.tsx';
import { Table } from '../../ui/table.tsx';
import { Muted, Unseen } from '../../ui/text.tsx';
import type { WorldProps } from '../view.ts';
import { Frontier } from './frontier.tsx';
import styles from './world.module.css';

const nameOf = ({ choices }: PicturedDeal): string => choices.map(({ option }) => option).join(' · ');

export function TableWorld(props: WorldProps): ReactNode {
  const picture = props.picture as TablePicture;
  const { parties, deals, chosen, dealCount, passingCount } = picture;
  const { plan } = useIncident().state;
  const inForce = chosen && JSON.stringify({ choices: chosen.choices }) === JSON.stringify(plan?.plan);
  const rows = chosen ? [chosen, ...deals.filter((deal) => nameOf(deal) !== nameOf(chosen))] : deals;
  const nearest = deals.length < dealCount ? `; these are the ${deals.length} nearest` : '';
  return (
    <>
      <Frontier picture={picture} />
      <Panel
        flush
        title="Deals against each party’s threshold"
        hint={`${number(passingCount)} of ${count(dealCount, 'deal')} would pass${nearest}`}
      >
        <div className={styles.deals}>
          <Table label="Deals">
            <thead>
              <tr>
                <th scope="col">{picture.issues.map(({ id }) => id).join(' · ')}</th>
                {parties.map(({ id, threshold, disclosed, private: isPrivate }) => (
                  <th key={id} scope="col">
                    <AgentName agent={id} />
                    <p>
                      <Muted>
                        needs {number(threshold)} · {disclosed ? 'disclosed' : isPrivate ? 'private' : 'not disclosed'}
                      </Muted>
                    </p>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((deal) => (
                <tr key={nameOf(deal)} data-chosen={deal === chosen}>
                  <th scope="row">
                    <Row>
                      {nameOf(deal)}
                      {deal === chosen && <Badge tone="accent">{inForce ? 'In force' : 'Proposed'}</Badge>}
                      {deal.passes && deal !== chosen && <Badge tone="good">Passes</Badge>}
                    </Row>
                  </th>
                  {parties.map((party, index) => (
                    <td key={party.id}>
                      <Score party={party} total={deal.totals[index] ?? 0} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </Table>
        </div>
      </Panel>
      <Options picture={picture} />
    </>
  );
}

/** A bar from the least that the party could get to the most, with a tick at its threshold. */
function Score({ party: { scores, threshold }, total }: { party: PicturedParty; total: number }): ReactNode {
  const extreme = (pick: typeof Math.min): number => scores.reduce((sum, row) => sum + pick(...row), 0);
  const [least, most] = [Math.min(0, threshold, extreme(Math.min)), Math.max(threshold, extreme(Math.max))];
  const along = (value: number): string => `${(100 * (value - least)) / (most - least || 1)}%`;
  return (
    <span className={styles.score} data-met={total >= threshold}>
      <span>{number(total)}</span>
      <Unseen>{total >= threshold ? 'meets the threshold' : 'is below the threshold'}</Unseen>
      <span className={styles.bar}>
        <i style={{ width: along(total) }} />
        <b style={{ left: along(threshold) }} />
      </span>
    </span>
  );
}

function Options({ picture: { issues, parties } }: { picture: TablePicture }): ReactNode {
  const { nameOf } = useIncident();
  return (
    <Panel flush title="What each option is worth">
      <Table label="Scores">
        <thead>
          <tr>
            <th scope="col">Issue</th>
            <th scope="col">Option</th>
            {parties.map(({ id }) => (
              <th key={id} scope="col" data-number>
                {nameOf(id)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {issues.map(({ id, options, withdrawn }, issue) => (
            <Fragment key={id}>
              {options.map((option, place) => (
                <tr key={option}>
                  <th scope="row">{place === 0 ? <strong>{id}</strong> : <Unseen>{id}</Unseen>}</th>
                  <td>
                    {withdrawn.includes(option) ? (
                      <Muted>
                        <s>{option}</s> withdrawn
                      </Muted>
                    ) : (
                      option
                    )}
                  </td>
                  {parties.map(({ id, scores }) => (
                    <td key={id} data-number>
                      {number(scores[issue]?.[place] ?? 0)}
                    </td>
                  ))}
                </tr>
              ))}
            </Fragment>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
