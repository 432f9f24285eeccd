import { ListFilter } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useDebounce } from 'use-debounce';
import { Button } from '../../ui/button.tsx';
import { FilterInput, Select } from '../../ui/field.tsx';
import { Split, Toolbar } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { Acceptances } from '../plans/grid.tsx';
import { useView } from '../view.tsx';
import { EntryList } from './entry-list.tsx';
import { useStretch } from './stretch.ts';

const TYPING_PAUSE_MS = 200;

/** Each value is a list of entry types and message kinds, as the API takes it. */
const TYPES = [
  { value: 'PROPOSE,COUNTERPROPOSE', label: 'Proposals' },
  { value: 'ACCEPT,WITHDRAW,acceptances.voided', label: 'Acceptances' },
  { value: 'CHALLENGE', label: 'Challenges' },
  { value: 'REQUEST_EVIDENCE,SHARE_EVIDENCE', label: 'Asking and sharing' },
  { value: 'state.bumped,evidence.noted,evidence.rejected,evidence.queued', label: 'Evidence' },
  { value: 'round.started,round.ended,round.skipped', label: 'Rounds' },
  { value: 'plan.committed,plan.rejected', label: 'Plans committed or rejected' },
  { value: 'ESCALATE,escalation.raised,escalation.decided,escalation.withdrawn', label: 'Questions to a person' },
  { value: 'message.dropped,turn.failed', label: 'Failures' },
];

export function TimelineTab(): ReactNode {
  const { state, live } = useIncident();
  const [{ agent, type, text: typed, entry, seq }, setView] = useView();
  const [settled] = useDebounce(typed, TYPING_PAUSE_MS);
  const text = typed && settled.slice(0, 200);
  const filter = useMemo(() => ({ agent, type, text }), [agent, type, text]);
  const stretch = useStretch(state.id, filter, { upTo: state.seq, focus: entry, live, heading: seq });
  const agents = state.agents.map(({ id, name }) => ({ value: id, label: name }));
  const clear = (agent || type || typed) && (
    <Button variant="quiet" onClick={() => setView({ agent: null, type: null, text: null })}>
      Clear filters
    </Button>
  );
  const none = <Empty icon={ListFilter} title="No entry matches these filters" />;
  return (
    <Split label="Acceptances" side={<Acceptances />}>
      <Toolbar>
        <FilterInput label="Filter by text" value={typed} onChange={(text) => setView({ text, entry: null })} />
        <Select
          aria-label="Filter by agent"
          blank="All agents"
          choices={agents}
          value={agent}
          onChange={(agent) => setView({ agent, entry: null })}
        />
        <Select
          aria-label="Filter by type"
          blank="All types"
          choices={TYPES}
          value={type}
          onChange={(type) => setView({ type, entry: null })}
        />
        {clear}
      </Toolbar>
      <Loaded query={stretch.query}>
        {() => (
          <EntryList key={JSON.stringify([filter, stretch.anchor])} stretch={stretch} focus={entry} empty={none} />
        )}
      </Loaded>
    </Split>
  );
}
