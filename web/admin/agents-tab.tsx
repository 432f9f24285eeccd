import type { ReactNode } from 'react';
import type { RemoteAgentList } from '../../api/types.ts';
import { Muted } from '../ui/text.tsx';
import { NAME_FIELD, type Registry } from './registry-dialogs.tsx';
import { RegistryPanel } from './registry-panel.tsx';

const AGENTS: Registry = {
  path: '/agents',
  one: 'an agent',
  fields: [
    NAME_FIELD,
    { field: 'url', label: 'Address', hint: 'Muster reads its card from there, and sends it its views.' },
    {
      field: 'publicKey',
      label: 'Public key',
      hint: 'Optional. The agent is refused if its card has another.',
      optional: true,
    },
  ],
  removal: 'Muster sends it nothing more, so its turns in open incidents will fail.',
};

export function AgentsTab(): ReactNode {
  return (
    <RegistryPanel
      registry={AGENTS}
      title="Remote agents"
      hint="a scenario chooses among these, by name or skill"
      empty={{
        title: 'No agent is registered',
        text: 'A service that speaks A2A can take a seat in an incident, and signs with a key of its own.',
      }}
      columns={['Name', 'Skills', 'Address and key']}
      itemsOf={({ agents }: RemoteAgentList) => agents}
      cellsOf={({ name, description, skills, url, publicKey }) => (
        <>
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
        </>
      )}
    />
  );
}
