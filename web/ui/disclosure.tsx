import { Collapsible } from '@base-ui/react/collapsible';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './disclosure.module.css';

interface DisclosureProps {
  label: ReactNode;
  defaultOpen?: boolean;
  /** Not rendered while closed. */
  children: ReactNode;
}

export function Disclosure({ label, defaultOpen = false, children }: DisclosureProps): ReactNode {
  return (
    <Collapsible.Root defaultOpen={defaultOpen}>
      <Collapsible.Trigger className={styles.trigger}>
        <ChevronRight />
        {label}
      </Collapsible.Trigger>
      <Collapsible.Panel className={styles.panel}>{children}</Collapsible.Panel>
    </Collapsible.Root>
  );
}
