import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from './button.tsx';
import styles from './dialog.module.css';
import { Refusal, RefusalContext } from './refusal.tsx';

/** Open for as long as it is rendered. */
export function Modal(props: { label: string; onClose(): void; children: ReactNode }): ReactNode {
  return (
    <Base.Root open onOpenChange={props.onClose}>
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} />
        <Base.Popup className={styles.popup} aria-label={props.label}>
          {props.children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  /** The label of the button that sends the form. */
  action: string;
  /** The mutation that the form starts. Its error is shown, and what was typed stays. */
  request: { isPending: boolean; error: Error | null };
  onSubmit(): void;
  onClose(): void;
  children?: ReactNode;
}

export function FormDialog({
  title,
  description,
  action,
  request,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  return (
    <Modal label={title} onClose={onClose}>
      <form
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className={styles.heading}>
          <h2>{title}</h2>
          {description && <Base.Description>{description}</Base.Description>}
        </div>
        <div className={styles.body}>
          <RefusalContext value={request.error}>{children}</RefusalContext>
          <Refusal error={request.error} />
        </div>
        <div className={styles.buttons}>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={request.isPending}>
            {action}
          </Button>
        </div>
        <IconButton label="Close" icon={X} className={styles.close} onClick={onClose} />
      </form>
    </Modal>
  );
}
