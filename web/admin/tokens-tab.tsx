import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { IssuedToken, Token, TokenList } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { useSession } from '../data/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { capital, moment } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, TextButton } from '../ui/text.tsx';
import { Secret } from './secret.tsx';
import { CreateTokenDialog, RevokeDialog } from './token-dialogs.tsx';

export function TokensTab(): ReactNode {
  const list = useRead<TokenList>('/tokens');
  const [creating, setCreating] = useState(false);
  const [issued, setIssued] = useState<IssuedToken | null>(null);
  const [revoking, setRevoking] = useState<Token | null>(null);
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      Create a token
    </Button>
  );
  return (
    <Stack>
      {issued && <Secret of={`The token of ${issued.name}`} secret={issued.secret} onDismiss={() => setIssued(null)} />}
      <Panel flush title="Access tokens" hint="every write is recorded under its token’s name" actions={create}>
        <Loaded query={list}>
          {({ tokens }) => (
            <Table label="Access tokens">
              <Head columns={['Name', 'Role', 'Created', '#Access']} />
              <tbody>
                {tokens.map((token) => (
                  <TokenRow
                    key={token.id}
                    token={token}
                    isShared={sharesName(token, tokens)}
                    onRevoke={() => setRevoking(token)}
                  />
                ))}
              </tbody>
            </Table>
          )}
        </Loaded>
      </Panel>
      {creating && <CreateTokenDialog onIssued={setIssued} onClose={() => setCreating(false)} />}
      {revoking && <RevokeDialog token={revoking} onClose={() => setRevoking(null)} />}
    </Stack>
  );
}

/** Only a token from before names were unique can. */
function sharesName(token: Token, all: Token[]): boolean {
  const namesakes = all.filter(({ name, revokedAt }) => !revokedAt && name.toLowerCase() === token.name.toLowerCase());
  return !token.revokedAt && namesakes.length > 1;
}

function TokenRow({ token, isShared, onRevoke }: { token: Token; isShared: boolean; onRevoke(): void }): ReactNode {
  const { id, name, role, createdAt, createdBy, revokedAt, revokedBy } = token;
  const own = useSession().data?.tokenId === id;
  return (
    <tr>
      <th scope="row">
        {revokedAt ? <s>{name}</s> : <strong>{name}</strong>} {own && <Badge tone="accent">You</Badge>}{' '}
        {isShared && <Badge tone="warn">Shares its name</Badge>}
      </th>
      <td>{capital(role)}</td>
      <td>
        {moment(createdAt)} <Muted>by {createdBy}</Muted>
      </td>
      <td data-number>
        {revokedAt ? (
          <Muted>
            Revoked by {revokedBy}, {moment(revokedAt)}
          </Muted>
        ) : (
          <TextButton aria-label={`Revoke ${name}`} onClick={onRevoke}>
            Revoke
          </TextButton>
        )}
      </td>
    </tr>
  );
}
