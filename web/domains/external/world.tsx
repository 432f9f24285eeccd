import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ExternalPicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { useView } from '../../incident/view.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Data } from '../../ui/facts.tsx';
import { count, number } from '../../ui/format.ts';
import { Columns, Panel, Row, Stack } from '../../ui/layout.tsx';
import { Head, Table } from '../../ui/table.tsx';
import { Muted } from '../../ui/text.tsx';
import { Course } from '../generic/course.tsx';
import type { WorldProps } from '../view.ts';

const OPTIONS_SHOWN = 12;

export function ExternalWorld({ picture }: WorldProps): ReactNode {
  const { simulator, world, updates, choices, planCount, plan: pictured } = picture as ExternalPicture;
  const { rounds, leadingPlanHash, plan: inForce, picturedPlanHash } = useIncident().state;
  const leading = rounds.at(-1)?.proposals.find(({ planHash }) => planHash === leadingPlanHash)?.plan;
  const plan = pictured ?? (leading as ExternalPicture['plan'] | undefined);
  const [{ plan: asked }] = useView();
  const isInForce = pictured && (asked ?? picturedPlanHash) === inForce?.planHash;
  const whose = isInForce ? 'In the plan in force' : asked && pictured ? 'In this proposal' : 'In the leading proposal';
  const plans =
    planCount < 1e15 ? count(planCount, 'possible plan') : `about ${planCount.toExponential(0)} possible plans`;
  return (
    <>
      <Panel flush title="Choices" hint={plans}>
        <Table label="Choices">
          <Head columns={['Choice', 'May be', ...(plan ? [whose] : [])]} />
          <tbody>
            {choices.map((choice) => (
              <tr key={choice.id}>
                <th scope="row">{choice.id}</th>
                <td>
                  <Options choice={choice} />
                </td>
                {plan && (
                  <td>
                    {Object.hasOwn(plan, choice.id) ? (
                      <Badge tone="accent" icon={Check}>
                        {String(plan[choice.id])}
                      </Badge>
                    ) : (
                      <Muted>not chosen</Muted>
                    )}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </Table>
      </Panel>
      <Course />
      <Columns>
        <Panel title="The world at the start" hint={`simulated by ${simulator}`}>
          <Data value={world} />
        </Panel>
        <Panel title="What has changed" hint={updates.length > 1 && 'latest first'}>
          <Stack gap={3}>
            {updates.length === 0 && <Muted>No evidence has come yet.</Muted>}
            {[...updates.entries()].toReversed().map(([position, { text, data }]) => (
              <Stack key={position} gap={2}>
                <p>{text}</p>
                <Data value={data} />
              </Stack>
            ))}
          </Stack>
        </Panel>
      </Columns>
    </>
  );
}

function Options({ choice: { options, min = 0, max = 0 } }: { choice: ExternalPicture['choices'][number] }): ReactNode {
  if (!options) return `a whole number from ${number(min)} to ${number(max)}`;
  return (
    <Row>
      {options.slice(0, OPTIONS_SHOWN).map((option) => (
        <Badge key={String(option)}>{String(option)}</Badge>
      ))}
      {options.length > OPTIONS_SHOWN && <Muted>and {options.length - OPTIONS_SHOWN} more</Muted>}
    </Row>
  );
}
