'use client';

import { Inbox, Plus, RotateCcw, Siren } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { IncidentList, IncidentRow, Need } from '../../api/types.ts';
import { useAttention } from '../data/attention.ts';
import { POLL_MS, usePages } from '../data/read.ts';
import { useCan } from '../data/session.ts';
import { Page } from '../shell/page.tsx';
import { Button } from '../ui/button.tsx';
import { Scroll, Toolbar } from '../ui/layout.tsx';
import { More } from '../ui/more.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { IncidentGroup } from './incident-group.tsx';
import { NEEDS } from './needs.tsx';
import { RenegotiateDialog } from './renegotiate-dialog.tsx';
import { StartDialog } from './start-dialog.tsx';

const ORDER = Object.keys(NEEDS) as Need[];
const PAGE_SIZE = 50;

export function IncidentsPage(): ReactNode {
  const [need, setNeed] = useQueryState('need', parseAsStringLiteral(ORDER).withOptions({ history: 'push' }));
  const [dialog, setDialog] = useQueryState('dialog');
  const [sendingBack, setSendingBack] = useState<IncidentRow | 'all' | null>(null);
  const operates = useCan('operate');
  const list = usePages<IncidentList>('/incidents', { need, limit: PAGE_SIZE }, { pollMs: POLL_MS });
  const counts = useLatest(list.data?.[0]?.counts);
  const rows = list.data?.flatMap((page) => page.incidents) ?? [];
  const calls = useAttention().data?.calls ?? [];

  const labelOf = (of: Need): string => (of === 'waiting' && operates ? 'Waiting for me' : NEEDS[of].label);
  const tabs = ORDER.map((value) => ({ value, label: labelOf(value), badge: counts?.[value] }));
  const start = operates && (
    <Button variant="primary" icon={Plus} onClick={() => setDialog('start')}>
      Start an incident
    </Button>
  );
  const sendAll = operates && (
    <Button variant="quiet" icon={RotateCcw} onClick={() => setSendingBack('all')}>
      Send all back
    </Button>
  );
  const groups = ORDER.map((of) => ({ of, rows: rows.filter((row) => row.need === of) })).filter(
    ({ rows }) => rows.length > 0,
  );

  return (
    <Page title="Incidents" agentKinds={rows.flatMap((row) => row.agentKinds)} actions={start}>
      <Toolbar>
        <Tabs
          label="What incidents need"
          tabs={[{ value: '', label: 'All' }, ...tabs]}
          value={need ?? ''}
          onChange={(value) => setNeed((value as Need) || null)}
        />
      </Toolbar>
      <Loaded query={list}>
        {() =>
          rows.length === 0 ? (
            <Nothing need={need} action={start} />
          ) : (
            <Scroll flush>
              {groups.map(({ of, rows }) => (
                <IncidentGroup
                  key={of}
                  need={of}
                  label={labelOf(of)}
                  total={counts?.[of] ?? rows.length}
                  rows={rows}
                  calls={calls}
                  action={of === 'waiting' && sendAll}
                  onSendBack={operates ? setSendingBack : null}
                />
              ))}
              <More query={list} />
            </Scroll>
          )
        }
      </Loaded>
      {operates && dialog === 'start' && <StartDialog onClose={() => setDialog(null)} />}
      {sendingBack && (
        <RenegotiateDialog incident={sendingBack === 'all' ? null : sendingBack} onClose={() => setSendingBack(null)} />
      )}
    </Page>
  );
}

/** Keeps the tabs from jumping while another filter loads. */
function useLatest<Value>(value: Value | undefined): Value | undefined {
  const [latest, setLatest] = useState(value);
  if (value !== undefined && value !== latest) setLatest(value);
  return value ?? latest;
}

function Nothing({ need, action }: { need: Need | null; action: ReactNode }): ReactNode {
  if (need) return <Empty icon={Inbox} title={`No incident is ${NEEDS[need].label.toLowerCase()}`} />;
  return (
    <Empty icon={Siren} title="No incidents yet" action={action}>
      An incident is one run of a scenario, in which agents negotiate a plan while the simulated world changes.
    </Empty>
  );
}
