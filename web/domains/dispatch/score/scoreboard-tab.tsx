import type { ReactNode } from 'react';
import type { FleetScore, Scoreboard } from '../../../../api/types.ts';
import { Badge } from '../../../ui/badge.tsx';
import { count } from '../../../ui/format.ts';
import { Panel, Scroll, Stack } from '../../../ui/layout.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { Head, Table } from '../../../ui/table.tsx';
import { Muted } from '../../../ui/text.tsx';
import { stopwatch } from '../words.ts';
import { CallByCall } from './call-by-call.tsx';
import styles from './score.module.css';
import { DETAILS, shown, useScoreboard, verdictOf } from './scores.ts';
import { Headlines } from './strip.tsx';

export function ScoreboardTab(): ReactNode {
  return (
    <Scroll>
      <Loaded query={useScoreboard()}>
        {(board) => (
          <Stack>
            <Panel
              title="The fleet against a single dispatcher"
              hint={`at entry ${board.seq}; both are measured to minute ${Math.floor(board.seconds / 60)}`}
            >
              <Stack gap={3}>
                <Headlines board={board} />
                <Muted>
                  The dispatcher gets the same seed, calls and attacks, and assigns units by the same method, but
                  believes every report. A need that no unit has reached counts as waiting until that minute. This is
                  one run, with one draw of luck (its seed); <code>muster compare</code> runs many.
                </Muted>
              </Stack>
            </Panel>
            <div className={styles.sides}>
              <CallByCall board={board} />
              <Stack>
                <Details board={board} />
                <BesideRecorded outcome={board.fleet.outcome} />
              </Stack>
            </div>
          </Stack>
        )}
      </Loaded>
    </Scroll>
  );
}

function Details({ board }: { board: Scoreboard }): ReactNode {
  return (
    <Panel flush title="More figures">
      <Table label="More figures">
        <Head columns={['Figure', '#Fleet', '#Dispatcher']} />
        <tbody>
          {DETAILS.map((measure) => {
            const verdict = verdictOf(measure, board);
            return (
              <tr key={measure.label}>
                <th scope="row">{measure.label}</th>
                <td data-number>
                  {verdict && <Badge tone={verdict.tone}>{verdict.word}</Badge>} {shown(measure, board.fleet)}
                </td>
                <td data-number>{shown(measure, board.dispatcher)}</td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Panel>
  );
}

function BesideRecorded({ outcome: { firstOnScene } }: Pick<FleetScore, 'outcome'>): ReactNode {
  if (!firstOnScene) return null;
  const { calls, simulatedSeconds, recordedSeconds } = firstOnScene;
  const rows = [
    ['Median', 'median'],
    ['90th percentile', 'percentile90'],
  ] as const;
  return (
    <Panel flush title="Simulated and real" hint={`first unit on scene, ${count(calls, 'call')}`}>
      <Table label="Simulated and real response times">
        <Head columns={['Response', '#Simulated', '#In the file']} />
        <tbody>
          {rows.map(([label, key]) => (
            <tr key={key}>
              <th scope="row">{label}</th>
              <td data-number>{stopwatch(simulatedSeconds[key])}</td>
              <td data-number>{stopwatch(recordedSeconds[key])}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <p className={styles.caveat}>
        A check on the simulator, not a claim to beat the city. Real times include taking the call, and the simulated
        units are all on duty, based where their calls were.
      </p>
    </Panel>
  );
}
