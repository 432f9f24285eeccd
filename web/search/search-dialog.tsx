import { Autocomplete } from '@base-ui/react/autocomplete';
import { keepPreviousData } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import type { Matches } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { useSession } from '../data/session.ts';
import { NAVIGATION } from '../shell/navigation.ts';
import { Kbd } from '../ui/badge.tsx';
import { Modal } from '../ui/dialog.tsx';
import { type Result, resultOf } from './results.ts';
import styles from './search-dialog.module.css';

const TYPING_PAUSE_MS = 120;

export function SearchDialog({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  const { results, note } = useResults(text.trim());
  const router = useRouter();
  const go = ({ href }: Result): void => {
    router.push(href);
    onClose();
  };
  return (
    <Modal label="Search" onClose={onClose}>
      <Autocomplete.Root
        open
        inline
        mode="none"
        items={results}
        value={text}
        onValueChange={setText}
        itemToStringValue={() => text}
        autoHighlight="always"
        keepHighlight
      >
        <div className={styles.box}>
          <Search />
          <Autocomplete.Input
            aria-label="Search"
            maxLength={300}
            placeholder="An incident’s name, or the id of a plan, advisory, evidence, workflow, run, trace or span"
          />
        </div>
        <Autocomplete.List className={styles.list} aria-label="Results">
          {(result: Result) => (
            <Autocomplete.Item
              key={`${result.kind} ${result.href}`}
              value={result}
              className={styles.result}
              onClick={() => go(result)}
            >
              <result.icon />
              <span className={styles.label}>{result.label}</span>
              <code>{result.id}</code>
              <span className={styles.kind}>{result.kind}</span>
            </Autocomplete.Item>
          )}
        </Autocomplete.List>
        <Autocomplete.Status className={styles.note}>{note}</Autocomplete.Status>
      </Autocomplete.Root>
      <p className={styles.keys}>
        <Kbd>↑</Kbd>
        <Kbd>↓</Kbd> move <Kbd>Enter</Kbd> open <Kbd>Esc</Kbd> close
        <span>
          In any list: <Kbd>J</Kbd> <Kbd>K</Kbd>
        </span>
      </p>
    </Modal>
  );
}

function useResults(text: string): { results: Result[]; note: string | null } {
  const permissions = useSession().data?.permissions ?? [];
  const [q] = useDebounce(text, TYPING_PAUSE_MS);
  const search = useRead<Matches>('/search', { q }, { enabled: q !== '', placeholderData: keepPreviousData });
  const pages = NAVIGATION.filter(
    ({ label, needs }) => permissions.includes(needs) && label.toLowerCase().includes(text.toLowerCase()),
  );
  const results = [
    ...((text && search.data?.matches.map(resultOf)) || []),
    ...pages.map((page) => ({ ...page, kind: 'Page', id: '' })),
  ];
  if (search.error) return { results, note: search.error.message };
  if (results.length > 0) return { results, note: null };
  return { results, note: q !== text || search.isFetching ? 'Searching…' : `Nothing matches “${text}”.` };
}
