import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { IssuedToken, Role, Token, TokenRequest } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { request } from '../data/request.ts';
import { useSession } from '../data/session.ts';
import { useWrite } from '../data/write.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Field, Input, Select } from '../ui/field.tsx';
import { capital } from '../ui/format.ts';
import { Callout } from '../ui/states.tsx';

const ROLES: Record<Role, string> = {
  viewer: 'Reads incidents, health and rates, but nothing that an agent has not disclosed, and no prompt.',
  operator: 'Reads every secret too, starts incidents, reports evidence and decides.',
  evaluator: 'Reads every secret too, runs and labels evaluations, and sends spans.',
  sender: 'Sends another application’s spans, and reads nothing.',
  participant: 'Takes the seats that bear this name, and sees only what their agents would.',
  admin: 'Does everything, and manages tokens and the webhook.',
};

export function CreateTokenDialog(props: { onIssued(token: IssuedToken): void; onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const create = useWrite<TokenRequest, IssuedToken>('/tokens', {
    prefix: 'token',
    onSuccess(token) {
      refresh('/tokens');
      props.onIssued(token);
      props.onClose();
    },
  });
  const choices = Object.keys(ROLES).map((value) => ({ value, label: capital(value) }));
  return (
    <FormDialog
      title="Create a token"
      action="Create"
      request={create}
      onSubmit={() => create.mutate({ name, role })}
      onClose={props.onClose}
    >
      <Field
        label="Name"
        hint="The record calls whoever uses the token by this name, so no other token in force may have it."
      >
        {(control) => (
          <Input {...control} required maxLength={100} value={name} onChange={(event) => setName(event.target.value)} />
        )}
      </Field>
      <Field label="Role" hint={ROLES[role]}>
        {(control) => <Select {...control} choices={choices} value={role} onChange={(role) => setRole(role as Role)} />}
      </Field>
    </FormDialog>
  );
}

export function RevokeDialog({ token, onClose }: { token: Token; onClose(): void }): ReactNode {
  const own = useSession().data?.tokenId === token.id;
  const revoke = useMutation({
    mutationFn: () => request(`/tokens/${encodeURIComponent(token.id)}`, { method: 'DELETE' }),
    onSuccess() {
      refresh('/tokens');
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Revoke the token of ${token.name}?`}
      description="It stops working at once, and whoever signed in with it is signed out. This cannot be undone, and the name is never given out again. To replace a lost token, run “muster token renew” instead."
      action="Revoke"
      request={revoke}
      onSubmit={() => revoke.mutate()}
      onClose={onClose}
    >
      {own && (
        <Callout tone="warn">
          You are signed in with this token. Make sure that another admin’s token exists first.
        </Callout>
      )}
    </FormDialog>
  );
}
