import { useSearchParams } from 'next/navigation';
import {
  createSerializer,
  type inferParserType,
  parseAsInteger,
  parseAsString,
  type UseQueryStatesReturn,
  useQueryStates,
} from 'nuqs';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { TextLink } from '../ui/text.tsx';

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

type ViewLinkProps = Omit<ComponentProps<typeof TextLink>, 'href'> & { to: Change };

/** A link to another view of the same incident, which keeps the rest of the address. */
export function ViewLink({ to, ...rest }: ViewLinkProps): ReactNode {
  const [, setView] = useView();
  const href = serialise(`/incident?${useSearchParams()}`, to);
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void setView(to, { history: 'push' });
  };
  return <TextLink href={href} onClick={follow} {...rest} />;
}
