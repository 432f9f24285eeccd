import type { ReactNode } from 'react';
import { Data, isRecord } from '../../ui/facts.tsx';
import { words } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import type { WorldProps } from '../view.ts';

/** The picture of a domain that has no component: its plain values together, and a panel for each list or object. */
export function GenericWorld({ picture }: WorldProps): ReactNode {
  const fields = Object.entries(isRecord(picture) ? picture : { world: picture });
  const nested = fields.filter(([, value]) => typeof value === 'object' && value !== null);
  const plain = fields.filter((field) => !nested.includes(field));
  return (
    <>
      {plain.length > 0 && (
        <Panel title="The world">
          <Data value={Object.fromEntries(plain)} />
        </Panel>
      )}
      {nested.map(([name, value]) => (
        <Panel key={name} title={words(name)}>
          <Data value={value} />
        </Panel>
      ))}
    </>
  );
}
