'use client';

import { Library, Lock } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import type { Memory, MemoryResults } from '../../api/types.ts';
import { entryLink } from '../data/links.ts';
import { usePages } from '../data/read.ts';
import { Page } from '../shell/page.tsx';
import { Badge } from '../ui/badge.tsx';
import { FilterInput, Select } from '../ui/field.tsx';
import { ago, capital, count, list, moment } from '../ui/format.ts';
import { Scroll, Spacer, Toolbar } from '../ui/layout.tsx';
import { More } from '../ui/more.tsx';
import { Callout, Empty, Loaded } from '../ui/states.tsx';
import { Muted, TextLink } from '../ui/text.tsx';
import styles from './memory.module.css';

const TYPING_PAUSE_MS = 300;
const FILTER = { q: parseAsString.withDefault(''), kind: parseAsString.withDefault('') };

const KINDS: { value: Memory['kind']; label: string }[] = [
  { value: 'report', label: 'Reports' },
  { value: 'decision', label: 'Decisions' },
  { value: 'outcome', label: 'Outcomes' },
];

export function MemoryPage(): ReactNode {
  const [typed, set] = useQueryStates(FILTER);
  const [filter] = useDebounce(typed, TYPING_PAUSE_MS);
  const results = usePages<MemoryResults>('/memory', filter, { keep: true });
  const first = results.data?.[0];
  // A memory that is made between two pages can move an older one across their border.
  const keyed = results.data
    ?.flatMap((page) => page.memories)
    .map((one) => [`${one.incidentId}/${one.seq}`, one] as const);
  const memories = [...new Map(keyed)];
  const problem = first?.embeddings?.problem;
  return (
    <Page title="Memory" agentKinds={memories.flatMap(([, { agentKinds }]) => agentKinds)}>
      <Toolbar>
        <FilterInput label="Search all incidents" value={typed.q} onChange={(q) => set({ q })} />
        <Select
          aria-label="Kind"
          blank="All kinds"
          choices={KINDS}
          value={typed.kind}
          onChange={(kind) => set({ kind })}
        />
        <Spacer />
        {first && <Method {...first} />}
      </Toolbar>
      {problem && <Callout tone="warn">{problem} These results are from full-text search alone.</Callout>}
      <Loaded query={results}>
        {() =>
          memories.length === 0 ? (
            <Empty icon={Library} title={filter.q ? 'Nothing matches' : 'Nothing to remember yet'}>
              Reports, decisions and outcomes are kept here as each incident records them.
            </Empty>
          ) : (
            <Scroll flush>
              <ul className={styles.results} aria-label="Memories">
                {memories.map(([key, memory]) => (
                  <Result key={key} memory={memory} />
                ))}
              </ul>
              <More query={results} />
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  );
}

function Method({ method, embeddings }: MemoryResults): ReactNode {
  if (method === 'full-text' || !embeddings) {
    return <Badge title="MUSTER_EMBEDDINGS_URL adds search by meaning.">Full-text search</Badge>;
  }
  return (
    <>
      {embeddings.waiting > 0 && <Muted>{count(embeddings.waiting, 'memory', 'memories')} not yet embedded</Muted>}
      <Badge tone="accent">Full-text and vector search · {embeddings.model}</Badge>
    </>
  );
}

function Result({ memory }: { memory: MemoryResults['memories'][number] }): ReactNode {
  const { incidentId, incidentName, seq, at, kind, text, about, foundBy, recallable } = memory;
  return (
    <li>
      <span>
        <Badge tone={kind === 'report' ? 'neutral' : kind === 'decision' ? 'accent' : 'good'}>{capital(kind)}</Badge>
      </span>
      <div>
        <p>{text}</p>
        {about !== incidentName && <Muted>{about}</Muted>}
      </div>
      <footer>
        <TextLink href={entryLink(incidentId, seq)} data-row>
          {incidentName} · {incidentId} · entry {seq}
        </TextLink>
        <time dateTime={at} title={moment(at)}>
          {ago(at)}
        </time>
        {foundBy.length > 0 && <span>Found by {list(foundBy)}</span>}
        {!recallable && (
          <Badge icon={Lock} title="It may hold a secret, so no agent recalls it.">
            People only
          </Badge>
        )}
      </footer>
    </li>
  );
}
