import { Archive } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { HistoryPage } from '../../../api/types.ts';
import { POLL_MS, usePages } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { Badge } from '../../ui/badge.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { clock, words } from '../../ui/format.ts';
import { Panel, Scroll, Spacer, Stack, Toolbar } from '../../ui/layout.tsx';
import { More } from '../../ui/more.tsx';
import { Callout, Empty, Loaded } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { RoundSelect } from '../plans/round.tsx';
import { useView, ViewLink } from '../view.tsx';
import { EventRow, PendingRow } from './event-row.tsx';

export function WorkflowTab(): ReactNode {
  const { state, live } = useIncident();
  const [{ round: asked }, setView] = useView();
  const [tasks, setTasks] = useQueryState('tasks', parseAsBoolean.withDefault(false));
  // A round that had not begun at the slider's entry has no history there.
  const round = asked !== null && asked <= state.roundCount ? asked : null;
  const query = { round, tasks: tasks ? 'show' : 'hide', limit: 200 };
  const history = usePages<HistoryPage>(incidentPath(state.id, '/history'), query, {
    pollMs: POLL_MS,
    // The incident can close between two readings, so the history must say for itself that it has ended.
    isFinal: ({ retained, status }) => state.status === 'closed' && (!retained || (status ?? 'running') !== 'running'),
  });
  const first = history.data?.[0];
  const until = live ? null : state.at;
  return (
    <>
      <Toolbar>
        <RoundSelect
          label="Workflow"
          blank="The incident"
          value={round}
          onChange={(round) => setView({ round }, { history: 'push' })}
        />
        {live && first?.status && (
          <Badge tone={first.status === 'running' ? 'accent' : 'neutral'}>{words(first.status)}</Badge>
        )}
        {first && <Copyable value={first.workflowId} />}
        <Spacer />
        <Checkbox label="Show Temporal’s workflow tasks" checked={tasks} onChange={setTasks} />
      </Toolbar>
      <Loaded query={history}>
        {(pages) =>
          first?.retained ? (
            <Scroll>
              <Stack>
                {!live && (
                  <Callout>
                    This is Temporal’s history up to {clock(state.at)}, when entry {state.seq} was written.
                  </Callout>
                )}
                {first.notice && <Callout tone="warn">{first.notice}</Callout>}
                <History pages={pages} until={until} />
              </Stack>
              {!pages.at(-1)?.events.some(({ at }) => until !== null && at > until) && (
                <More query={history} label="Show later events" />
              )}
            </Scroll>
          ) : (
            <Empty
              icon={Archive}
              title="Temporal no longer has this history"
              action={<ViewLink to={{ tab: 'timeline' }}>Read the record on the timeline</ViewLink>}
            >
              {first?.notice}
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

/** With `until`, only what had happened by that time. */
function History({ pages, until }: { pages: HistoryPage[]; until: string | null }): ReactNode {
  const events = pages.flatMap((page) => page.events).filter(({ at }) => until === null || at <= until);
  const runs = [...new Set(events.map(({ runId }) => runId))];
  const pending = pages[0]?.pending ?? [];
  return (
    <>
      {until === null && pages[0]?.status === 'running' && (
        <Panel flush={pending.length > 0} title="Pending now">
          {pending.length === 0 ? (
            'Nothing. The workflow waits for a signal or an update.'
          ) : (
            <ul>
              {[...pending.entries()].map(([place, item]) => (
                <PendingRow key={place} pending={item} />
              ))}
            </ul>
          )}
        </Panel>
      )}
      {runs.map((runId, index) => (
        <Panel
          key={runId}
          flush
          title={`Run ${index + 1}`}
          hint={index > 0 && 'continued as new'}
          actions={<Copyable value={runId} />}
        >
          <ol>
            {events
              .filter((event) => event.runId === runId)
              .map((event) => (
                <EventRow key={event.eventId} event={event} />
              ))}
          </ol>
        </Panel>
      ))}
    </>
  );
}
