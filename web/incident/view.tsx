import { useSearchParams } from 'next/navigation';
import {
  createSerializer,
  type inferParserType,
  parseAsInteger,
  parseAsString,
  type UseQueryStatesReturn,
  useQueryStates,
} from 'nuqs';
import { type ComponentProps, createContext, type MouseEvent, type ReactNode, use, useMemo } from 'react';
import { PlainLink } from '../ui/text.tsx';

/** What the address says about the view of an incident, beside its id. */
const VIEW = {
  tab: parseAsString.withDefault('world'),
  /** Where the slider is. Without it the page is live. */
  seq: parseAsInteger,
  /** The entry that the timeline picks out. */
  entry: parseAsInteger,
  /** The plan that the world shows, instead of the one in force. */
  plan: parseAsString,
  round: parseAsInteger,
  agent: parseAsString.withDefault(''),
  type: parseAsString.withDefault(''),
  text: parseAsString.withDefault(''),
};

type Change = { [Key in keyof typeof VIEW]?: inferParserType<typeof VIEW>[Key] | null };

const serialise = createSerializer(VIEW);

export function useView(): UseQueryStatesReturn<typeof VIEW> {
  return useQueryStates(VIEW);
}

/** No filter may hide the entry that a link leads to. */
export const toEntry = (entry: number): Change => ({ tab: 'timeline', entry, agent: null, type: null, text: null });

const LinkContext = createContext<{ search: string; setView: UseQueryStatesReturn<typeof VIEW>[1] } | null>(null);

/** Follows the address once for all the `ViewLink`s in it. A timeline has a hundred, and makes new ones as it moves. */
export function ViewLinks({ children }: { children: ReactNode }): ReactNode {
  const [, setView] = useView();
  const search = `?${useSearchParams()}`;
  const links = useMemo(() => ({ search, setView }), [search, setView]);
  return <LinkContext value={links}>{children}</LinkContext>;
}

/** A link to another view of the same incident, which keeps the rest of the address. */
export function ViewLink({ to, ...rest }: Omit<ComponentProps<'a'>, 'href'> & { to: Change }): ReactNode {
  const links = use(LinkContext);
  if (!links) throw new Error('A ViewLink is outside ViewLinks.');
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void links.setView(to, { history: 'push' });
  };
  return <PlainLink href={serialise(links.search, to)} onClick={follow} {...rest} />;
}
