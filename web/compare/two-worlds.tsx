import { type ReactNode, useMemo, useState } from 'react';
import { useDebounce } from 'use-debounce';
import type { Branch, Diff, IncidentState, WorldAtTime } from '../../api/types.ts';
import { incidentLink } from '../data/links.ts';
import { SETTLED, useRead } from '../data/read.ts';
import { incidentPath } from '../data/request.ts';
import { GenericWorld } from '../domains/generic/world.tsx';
import { domainView } from '../domains/registry.ts';
import { type Incident, IncidentContext } from '../incident/context.ts';
import { ViewLinks } from '../incident/view.tsx';
import { KnownMap } from '../incident/world/known-map.tsx';
import { elapsed } from '../ui/format.ts';
import { Columns, Panel, Stack } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Muted, TextLink } from '../ui/text.tsx';
import styles from './two-worlds.module.css';

const DRAG_MS = 120;

export function TwoWorlds({ diff: { a, b, endSeconds } }: { diff: Diff }): ReactNode {
  const [chosen, setChosen] = useState<number | null>(null);
  const seconds = chosen ?? endSeconds;
  const [atSeconds] = useDebounce(seconds, DRAG_MS, { maxWait: DRAG_MS });
  return (
    <>
      {endSeconds > 0 && (
        <label className={styles.slider}>
          Simulated time
          <input
            type="range"
            min={0}
            max={endSeconds}
            value={seconds}
            aria-valuetext={elapsed(seconds)}
            onChange={({ target }) => setChosen(target.valueAsNumber)}
          />
          <time>{elapsed(seconds)}</time>
        </label>
      )}
      <Columns>
        <BranchWorld branch={a} atSeconds={atSeconds} />
        <BranchWorld branch={b} atSeconds={atSeconds} />
      </Columns>
    </>
  );
}

function BranchWorld({ branch, atSeconds }: { branch: Branch; atSeconds: number }): ReactNode {
  const path = incidentPath(branch.id, '/world');
  const world = useRead<WorldAtTime>(path, { atSeconds }, { ...SETTLED, queryKey: [path, atSeconds, branch.seq] });
  const { incidentId = '', seq } = world.data ?? {};
  const state = useRead<IncidentState>(
    incidentPath(incidentId, '/state'),
    { seq },
    { ...SETTLED, enabled: seq !== undefined },
  ).data;
  const open = <TextLink href={incidentLink(branch.id)}>Open it</TextLink>;
  const hint = world.data && `${branch.forkedFrom ? 'a fork, ' : ''}at ${elapsed(world.data.timeSeconds)}`;
  return (
    <Panel title={branch.id} hint={hint} actions={open}>
      <Loaded query={world}>{({ picture }) => state && <Pictured state={state} picture={picture} />}</Loaded>
    </Panel>
  );
}

function Pictured({ state, picture }: { state: IncidentState; picture: unknown }): ReactNode {
  const incident = useMemo((): Incident => {
    const nameOf = (agent: string): string => state.agents.find(({ id }) => id === agent)?.name ?? agent;
    return { state, live: false, lastSeq: state.seq, operates: false, nameOf, report: () => {} };
  }, [state]);
  const { World = GenericWorld, Still = World } = domainView(state.domain);
  return (
    <IncidentContext value={incident}>
      <ViewLinks>
        <Stack gap={2}>
          {picture === null ? <KnownMap /> : <Still picture={picture} />}
          <Muted>{state.plan ? `The plan in force: ${state.plan.summary}` : 'No plan is in force.'}</Muted>
        </Stack>
      </ViewLinks>
    </IncidentContext>
  );
}
