import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './copy.module.css';
import { toast } from './toast.tsx';

async function copy(value: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(value);
    toast('good', 'Copied');
  } catch {
    toast('warn', 'The browser did not allow copying', value);
  }
}

/** An id or a secret that a click copies whole, however little of it is `shown`. */
export function Copyable({ value, shown = value }: { value: string; shown?: string }): ReactNode {
  return (
    <button type="button" className={styles.copy} title={`Copy ${value}`} onClick={() => copy(value)}>
      <code>{shown}</code>
      <Copy />
    </button>
  );
}
