import { X } from 'lucide-react';
import { parseAsString, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { SpanFilter } from '../../api/types.ts';
import { Button } from '../ui/button.tsx';
import { FilterInput, Select } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { Toolbar } from '../ui/layout.tsx';
import styles from './filters.module.css';

const text = parseAsString.withDefault('');

const FILTER = {
  kind: text,
  failed: text,
  incidentId: text,
  agent: text,
  activity: text,
  errorClass: text,
  from: text,
  to: text,
} satisfies Record<keyof SpanFilter, unknown>;

const KINDS: { value: NonNullable<SpanFilter['kind']>; label: string }[] = [
  { value: 'round', label: 'Rounds' },
  { value: 'turn', label: 'Turns' },
  { value: 'activity', label: 'Activities' },
  { value: 'work', label: 'Turns and activities' },
  { value: 'model', label: 'Model calls' },
  { value: 'tool', label: 'Tool calls' },
];

const RESULTS = [
  { value: 'true', label: 'Failed' },
  { value: 'false', label: 'Did not fail' },
];

const NAMED = [
  ['incidentId', 'Incident id'],
  ['agent', 'Agent id'],
  ['activity', 'Activity'],
  ['errorClass', 'Error class'],
] as const;

export function useSpanFilter(): UseQueryStatesReturn<typeof FILTER> {
  return useQueryStates(FILTER);
}

export function SpanFilters(): ReactNode {
  const [filter, set] = useSpanFilter();
  const { kind, failed, from, to } = filter;
  const period = [from && `from ${timeOf(from)}`, to && `until ${timeOf(to)}`].filter(Boolean).join(' ');
  return (
    <div className={styles.filters}>
      <Toolbar>
        <Select aria-label="Kind" blank="All kinds" choices={KINDS} value={kind} onChange={(kind) => set({ kind })} />
        <Select
          aria-label="Result"
          blank="Any result"
          choices={RESULTS}
          value={failed}
          onChange={(failed) => set({ failed })}
        />
        {NAMED.map(([name, label]) => (
          <FilterInput key={name} label={label} value={filter[name]} onChange={(value) => set({ [name]: value })} />
        ))}
        {period && (
          <Button icon={X} title="Show any time" onClick={() => set({ from: null, to: null })}>
            Started {period}
          </Button>
        )}
        {Object.values(filter).some(Boolean) && (
          <Button variant="quiet" onClick={() => set(null)}>
            Clear filters
          </Button>
        )}
      </Toolbar>
    </div>
  );
}

/** The address may hold anything. */
function timeOf(at: string): string {
  return Number.isNaN(Date.parse(at)) ? at : moment(at);
}
