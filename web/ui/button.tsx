import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import styles from './button.module.css';

interface Look {
  variant?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
}

type ButtonProps = ComponentProps<'button'> & Look & { busy?: boolean };

/** A busy button ignores clicks but, unlike a disabled one, keeps the keyboard's focus. */
export function Button({
  variant = 'plain',
  icon,
  busy = false,
  children,
  className,
  ...rest
}: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], !children && styles.square, className)}
      aria-busy={busy}
      aria-disabled={busy || undefined}
      {...rest}
      onClick={busy ? (event) => event.preventDefault() : rest.onClick}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button variant="quiet" aria-label={label} title={label} {...rest} />;
}

/** With `download`, a plain anchor, since the router would try to show the file as a page. */
export function LinkButton({
  variant = 'plain',
  icon: Icon,
  children,
  ...rest
}: Look & { href: string; download?: string; children: ReactNode }): ReactNode {
  const Anchor = rest.download ? 'a' : Link;
  return (
    <Anchor className={clsx(styles.button, styles[variant])} {...rest}>
      {Icon && <Icon />}
      {children}
    </Anchor>
  );
}
