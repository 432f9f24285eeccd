import { Toast } from '@base-ui/react/toast';
import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './toast.module.css';
import { type Tone, toned } from './tone.ts';

const SHOWN_MS = 6_000;
const manager = Toast.createToastManager();

export function toast(tone: Tone, title: string, description?: ReactNode): void {
  manager.add({ type: tone, title, description });
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager} timeout={SHOWN_MS}>
      <Toast.Portal>
        <Toast.Viewport className={styles.viewport}>
          <List />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function List(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} className={clsx(styles.toast, toned(item.type as Tone))}>
      <div>
        <Toast.Title />
        <Toast.Description />
      </div>
      <Toast.Close aria-label="Dismiss" aria-hidden={false}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
