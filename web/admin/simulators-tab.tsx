import type { ReactNode } from 'react';
import type { SimulatorList } from '../../api/types.ts';
import { Muted } from '../ui/text.tsx';
import { NAME_FIELD, type Registry } from './registry-dialogs.tsx';
import { RegistryPanel } from './registry-panel.tsx';

const SIMULATORS: Registry = {
  path: '/simulators',
  one: 'a simulator',
  fields: [
    NAME_FIELD,
    { field: 'url', label: 'Address', hint: 'It must be running. It is sent every agent’s private facts.' },
  ],
  removal: 'Muster asks it nothing more, so an open incident that needs a new forecast will escalate.',
};

export function SimulatorsTab(): ReactNode {
  return (
    <RegistryPanel
      registry={SIMULATORS}
      title="Simulators"
      hint="a scenario of the domain “external” names one of these"
      empty={{
        title: 'No simulator is registered',
        text: 'One HTTP function, in any language, can forecast the plans of a scenario.',
      }}
      columns={['Name', 'Address', 'Version']}
      itemsOf={({ simulators }: SimulatorList) => simulators}
      cellsOf={({ name, url, version, problem }) => (
        <>
          <th scope="row">
            <strong>{name}</strong>
          </th>
          <td>{url}</td>
          <td>
            {version} <Muted>{problem}</Muted>
          </td>
        </>
      )}
    />
  );
}
