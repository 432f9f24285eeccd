import { Dices } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Diff } from '../../api/types.ts';
import { SETTLED, useRead } from '../data/read.ts';
import { Button } from '../ui/button.tsx';
import { amount, number } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, Toned } from '../ui/text.tsx';

const SEEDS = 20;
/** The server keeps each run, so asking for a few more at a time shows progress and repeats no work. */
const SEEDS_A_STEP = 2;

type Repeated = NonNullable<Diff['repeats']>['figures'][number];

const signed = (value: number, unit?: string): string => `${value > 0 ? '+' : ''}${amount(value, unit)}`;
const orUnknown = (value: number | null, unit: string | undefined): ReactNode =>
  value === null ? <Muted>not known</Muted> : amount(value, unit);

export function Outcomes({ diff: { a, b, figures } }: { diff: Diff }): ReactNode {
  const [seeds, setSeeds] = useState(0);
  const query = useRead<Diff>('/diff', { a: a.id, b: b.id, seeds }, { ...SETTLED, enabled: seeds > 0, retry: false });
  const repeats = query.data?.repeats;
  useEffect(() => {
    if (repeats?.seeds === seeds && seeds < SEEDS) setSeeds(seeds + SEEDS_A_STEP);
  }, [repeats, seeds]);
  if (figures.length === 0) return <Muted>There is no outcome to show yet.</Muted>;
  const repeat = repeats?.seeds !== SEEDS && (
    <Button
      icon={Dices}
      busy={seeds > 0 && !query.error}
      onClick={() => (seeds > 0 ? query.refetch() : setSeeds(SEEDS_A_STEP))}
    >
      Repeat both on {SEEDS} seeds
    </Button>
  );
  return (
    <>
      <Panel flush title="How they end" hint="on their one seed, which may be luck" actions={repeat}>
        <Table label="Outcomes">
          <Head columns={['Figure', `#${a.id}`, `#${b.id}`, '#Difference']} />
          <tbody>
            {figures.map((row) => (
              <tr key={row.name}>
                <th scope="row">{row.label}</th>
                <td data-number>{orUnknown(row.a, row.unit)}</td>
                <td data-number>{orUnknown(row.b, row.unit)}</td>
                <td data-number>{row.a !== null && row.b !== null && signed(row.b - row.a, row.unit)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      </Panel>
      {query.error && <Callout tone="bad">{query.error.message}</Callout>}
      {repeats && <Repeats repeats={repeats} ids={[a.id, b.id]} />}
    </>
  );
}

function Repeats({
  repeats: { seeds, standIns, figures },
  ids,
}: {
  repeats: NonNullable<Diff['repeats']>;
  ids: string[];
}): ReactNode {
  return (
    <Stack gap={2}>
      <Panel
        flush
        title={`The mean of ${seeds} paired seeds`}
        hint="each run again from the start, with rule-based agents"
      >
        <Table label="Repeats">
          <Head columns={['Figure', ...ids.map((id) => `#${id}`), '#Difference', '#95% interval', `So ${ids[1]} is`]} />
          <tbody>
            {figures.map((row) => {
              const { value, low, high } = row.difference;
              return (
                <tr key={row.name}>
                  <th scope="row">{row.label}</th>
                  <td data-number>{amount(row.a, row.unit)}</td>
                  <td data-number>{amount(row.b, row.unit)}</td>
                  <td data-number>{signed(value, row.unit)}</td>
                  <td data-number>
                    {low === null || high === null ? 'unbounded' : `${signed(low)} to ${signed(high)}`}
                  </td>
                  <td>{verdictOn(row)}</td>
                </tr>
              );
            })}
          </tbody>
        </Table>
      </Panel>
      {standIns > 0 && (
        <Callout tone="warn">
          In {number(standIns)} of the {number(2 * seeds)} runs a person’s decision did not fit, so nothing new was
          ordered, or a question’s first option was taken.
        </Callout>
      )}
    </Stack>
  );
}

function verdictOn({ difference: { value, low, high }, better }: Repeated): ReactNode {
  if (low === null || high === null || (low <= 0 && high >= 0)) return <Muted>not different beyond luck</Muted>;
  const side = value > 0 ? 'higher' : 'lower';
  return better === null ? (
    side
  ) : (
    <Toned tone={side === better ? 'good' : 'bad'}>{side === better ? 'better' : 'worse'}</Toned>
  );
}
