import { X } from 'lucide-react';
import { parseAsString, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { ServiceList, SpanFilter, SpanQuery } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { Button } from '../ui/button.tsx';
import { FilterInput, Select } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { Toolbar } from '../ui/layout.tsx';
import styles from './filters.module.css';

const text = parseAsString.withDefault('');

const FILTER = {
  service: text,
  own: text,
  kind: text,
  failed: text,
  incidentId: text,
  agent: text,
  model: text,
  activity: text,
  errorClass: text,
  from: text,
  to: text,
  sort: text,
} satisfies Record<keyof SpanFilter | 'sort', unknown>;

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

const SORTS: { value: SpanQuery['sort']; label: string }[] = [
  { value: 'duration', label: 'Longest first' },
  { value: 'tokens', label: 'Most tokens first' },
  { value: 'cost', label: 'Costliest first' },
];

const NAMED = [
  ['incidentId', 'Incident id'],
  ['agent', 'Agent id'],
  ['model', 'Model'],
  ['activity', 'Activity'],
  ['errorClass', 'Error class'],
] as const;

export function useSpanFilter(): UseQueryStatesReturn<typeof FILTER> {
  return useQueryStates(FILTER);
}

export function SpanFilters(): ReactNode {
  const [filter, set] = useSpanFilter();
  const { kind, failed, from, to, sort } = filter;
  const period = [from && `from ${timeOf(from)}`, to && `until ${timeOf(to)}`].filter(Boolean).join(' ');
  return (
    <div className={styles.filters}>
      <Toolbar>
        <ServicePicker />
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
        <Select
          aria-label="Order"
          blank="Newest first"
          choices={SORTS}
          value={sort}
          onChange={(sort) => set({ sort })}
        />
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

/** A service may have any name, so the picker's values for services have a prefix. */
function ServicePicker(): ReactNode {
  const [{ service, own }, set] = useSpanFilter();
  const known = useRead<ServiceList>('/services').data?.services ?? [];
  const names = [...new Set(service ? [...known, service] : known)];
  const choices = [
    { value: 'true', label: 'Muster itself' },
    { value: 'false', label: 'Other services' },
    ...names.map((name) => ({ value: `:${name}`, label: name })),
  ];
  return (
    <Select
      aria-label="Service"
      blank="All services"
      choices={choices}
      value={service ? `:${service}` : own}
      onChange={(value) =>
        set(value.startsWith(':') ? { service: value.slice(1), own: '' } : { service: '', own: value })
      }
    />
  );
}

/** The address may hold anything. */
function timeOf(at: string): string {
  return Number.isNaN(Date.parse(at)) ? at : moment(at);
}
