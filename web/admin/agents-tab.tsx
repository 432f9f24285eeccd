import { Plug, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RemoteAgent, RemoteAgentList } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { Button } from '../ui/button.tsx';
import { moment } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, TextButton } from '../ui/text.tsx';
import { RegisterDialog, RemoveDialog } from './agent-dialogs.tsx';

export function AgentsTab(): ReactNode {
  const list = useRead<RemoteAgentList>('/agents');
  const [registering, setRegistering] = useState(false);
  const [removing, setRemoving] = useState<string | null>(null);
  const register = (
    <Button variant="primary" icon={Plus} onClick={() => setRegistering(true)}>
      Register an agent
    </Button>
  );
  return (
    <Panel flush title="Remote agents" hint="a scenario chooses among these, by name or skill" actions={register}>
      <Loaded query={list}>
        {({ agents }) =>
          agents.length === 0 ? (
            <Empty icon={Plug} title="No agent is registered">
              A service that speaks A2A can take a seat in an incident, and signs with a key of its own.
            </Empty>
          ) : (
            <Table label="Remote agents">
              <Head columns={['Name', 'Skills', 'Address and key', 'Registered', '#Access']} />
              <tbody>
                {agents.map((agent) => (
                  <AgentRow key={agent.name} agent={agent} onRemove={() => setRemoving(agent.name)} />
                ))}
              </tbody>
            </Table>
          )
        }
      </Loaded>
      {registering && <RegisterDialog onClose={() => setRegistering(false)} />}
      {removing && <RemoveDialog name={removing} onClose={() => setRemoving(null)} />}
    </Panel>
  );
}

function AgentRow({ agent, onRemove }: { agent: RemoteAgent; onRemove(): void }): ReactNode {
  const { name, description, skills, url, publicKey, addedAt, addedBy } = agent;
  return (
    <tr>
      <th scope="row">
        <strong>{name}</strong>
        <br />
        <Muted>{description}</Muted>
      </th>
      <td>{skills.join(', ')}</td>
      <td>
        {url}
        <br />
        <code>{publicKey}</code>
      </td>
      <td>
        {moment(addedAt)} <Muted>by {addedBy}</Muted>
      </td>
      <td data-number>
        <TextButton aria-label={`Remove ${name}`} onClick={onRemove}>
          Remove
        </TextButton>
      </td>
    </tr>
  );
}
