import { KeyRound, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button.tsx';
import { Copyable } from '../ui/copy.tsx';
import { Callout } from '../ui/states.tsx';

/** `secret` is null when the answer that held it was lost, and this one is the repeat. */
export function Secret({ of, secret, onDismiss }: { of: string; secret: string | null; onDismiss(): void }): ReactNode {
  const dismiss = <IconButton label="Dismiss" icon={X} onClick={onDismiss} />;
  return (
    <Callout tone={secret ? 'good' : 'warn'} icon={KeyRound} action={dismiss}>
      <strong>{of}.</strong>{' '}
      {secret ? (
        <>
          Copy it now, as it is not shown again. <Copyable value={secret} />
        </>
      ) : (
        'It was in an answer that did not arrive, and cannot be shown again. Replace it with a new one.'
      )}
    </Callout>
  );
}
