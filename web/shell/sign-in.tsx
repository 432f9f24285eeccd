import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Session } from '../../api/types.ts';
import { client } from '../data/client.ts';
import { request } from '../data/request.ts';
import { Button } from '../ui/button.tsx';
import { Field, Input } from '../ui/field.tsx';
import { Callout } from '../ui/states.tsx';
import styles from './sign-in.module.css';

/** The frame of whatever is shown before there is a session. */
export function Doorstep({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className={styles.doorstep}>
      <title>{title}</title>
      <h1>{title}</h1>
      <div className={styles.card}>{children}</div>
      <p>Every world here is a simulation. Muster dispatches nothing.</p>
    </main>
  );
}

/** Shown in place of any page, so that the address is still there afterwards. */
export function SignIn(): ReactNode {
  const [token, setToken] = useState('');
  const signIn = useMutation({
    mutationFn: () =>
      request<Session>('/session', { method: 'POST', headers: { authorization: `Bearer ${token.trim()}` } }),
    onSuccess(session) {
      client.removeQueries({ type: 'inactive' });
      client.setQueryData(['/session'], session);
    },
  });
  const expired = new URLSearchParams(location.search).get('link') === 'expired';
  return (
    <Doorstep title="Sign in to Muster">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        {expired && signIn.isIdle && <Callout tone="warn">That sign-in link has expired or has been used.</Callout>}
        <Field label="Access token" hint="Or open a sign-in link, which works once. “muster token link” makes one.">
          {(control) => (
            <Input
              {...control}
              type="password"
              required
              pattern="\s*[!-~]+\s*"
              title="A token has only plain letters, digits and signs, with no space inside."
              autoFocus
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
        {signIn.error && <Callout tone="bad">{signIn.error.message}</Callout>}
        <Button type="submit" variant="primary" busy={signIn.isPending}>
          Sign in
        </Button>
      </form>
    </Doorstep>
  );
}
